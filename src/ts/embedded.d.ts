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
