// What the build embeds as text, because only that works in every bundler without configuration.

declare module '#hash-kernel/*' {
  import type { HashLayout, Kernel } from '#kernel-types';

  const kernel: Kernel<HashLayout>;
  export default kernel;
}

declare module '#kdf-kernel/*' {
  import type { KdfLayout, Kernel } from '#kernel-types';

  const kernel: Kernel<KdfLayout>;
  export default kernel;
}

/**
 * A kernel on kdf.h that a page loads only when it needs it. It is handed its traits: if it imported
 * them, a bundler would move them to one more file, which every page would have to wait for.
 */
declare module '#on-demand-kernel/*' {
  import type { KdfLayout, Kernel } from '#kernel-types';

  export default function kernelWith(traits: Record<string, () => unknown>): Kernel<KdfLayout>;
}

declare module '*.bin' {
  const base64: string;
  export default base64;
}

/** src/ts/worker/main.ts, bundled for the same platform. */
declare const WORKER_SOURCE: string;

/** A hash of the worker's code, so that a copy of `hashlanes/worker` from another release is noticed. */
declare const WORKER_VERSION: number;

/** For the command's `--version`. */
declare const PACKAGE_VERSION: string;
