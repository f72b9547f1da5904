// What the build embeds as text, because only that works in every bundler without configuration.

declare module '*.wasm' {
  const build: import('./platform/types.js').Build;
  export default build;
}

declare module '*.bin' {
  const base64: string;
  export default base64;
}

/** src/ts/worker, bundled for the same platform. */
declare const WORKER_SOURCE: string;

/** A hash of the worker's code, so that a copy of `hashlanes/worker` from another release is noticed. */
declare const WORKER_VERSION: number;
