// What scripts/kernel-modules.js generates from the manifest, for each C kernel.
import type { Trait } from './traits.js';

/** One compilation of a kernel. */
export interface Build {
  /** The kernel's name and the build's, such as `argon2.simd`. */
  readonly name: string;
  readonly needs: readonly Trait[];
  /** Text for `#packing` to unpack, or in workerd a module that the runtime has compiled. */
  readonly code: string | WebAssembly.Module;
  /** Set once the build has been compiled. */
  module?: WebAssembly.Module;
  sharedModule?: WebAssembly.Module;
}

export interface Kernel<Layout = unknown> {
  /** The best first. The last needs nothing. */
  readonly builds: readonly Build[];
  readonly layout: Layout;
  /** Kept until something changes, since choosing takes longer than hashing a short message. */
  chosen?: Build | undefined;
}

/** All hash kernels of a thread share one memory. src/ts/hash-driver/memory.ts has a picture. */
export interface HashLayout {
  readonly stackBytes: number;
  /** Where the constants of all builds of all hash kernels end. */
  readonly constantsEnd: number;
}

/** The addresses that one key derivation works at. */
export interface KdfRegion {
  readonly state: number;
  /** Inputs and the key cross through here. */
  readonly window: number;
  readonly windowBytes: number;
  readonly workArea: number;
}

/** scripts/wasm/layouts.js has a picture. The kernel's constants end below `job.state`. */
export interface KdfLayout {
  readonly job: KdfRegion;
  /** For the known answer that is computed after each job. */
  readonly check: KdfRegion;
  /** Where the first thread's stack begins. The others follow it. */
  readonly stacks: number;
  readonly stackBytes: number;
  readonly maxThreads: number;
  readonly is64Bit: boolean;
}
