import { toModule, whyWasmIsUnavailable } from '#platform';
import { fromLatin1 } from '../common/base64.js';
import { HashlanesError, messageOf } from '../common/errors.js';
import type { Build } from '../platform/types.js';

/** The builds of a C kernel. */
export interface Kernel {
  readonly scalar: Build;
  /** Absent where it would be no faster. */
  readonly simd?: Build;
  /** With relaxed SIMD, used only where every machine gives the same result. */
  readonly relaxed?: Build;
  /** Bytes for `hash_prepare`, in base64. */
  readonly table?: string;
}

/** A module whose one function holds a v128 local. */
const SIMD_PROBE =
  '\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x0a\x06\x01\x04\x01\x01\x7b\x0b';
/** The same, with a relaxed swizzle of that local. */
const RELAXED_PROBE =
  '\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x0a\x0e\x01\x0c\x01\x01\x7b\x20\0\x20\0\xfd\x80\x02\x1a\x0b';

let simdAllowed = true;
let simdSupported: boolean | undefined;
let relaxedSupported: boolean | undefined;
const compiled = {
  plain: new Map<Build, WebAssembly.Module>(),
  shared: new Map<Build, WebAssembly.Module>(),
};

export function allowSimd(allowed: boolean): void {
  simdAllowed = allowed;
}

export function usesSimd(): boolean {
  simdSupported ??= typeof WebAssembly === 'object' && WebAssembly.validate(fromLatin1(SIMD_PROBE));
  return simdAllowed && simdSupported;
}

/** The build of a kernel that this engine and the settings call for. */
export function chooseBuild(kernel: Kernel): Build {
  if (!kernel.simd || !usesSimd()) return kernel.scalar;
  if (!kernel.relaxed) return kernel.simd;
  relaxedSupported ??= WebAssembly.validate(fromLatin1(RELAXED_PROBE));
  return relaxedSupported ? kernel.relaxed : kernel.simd;
}

/** Compiles a build once. Workers get this module, and so share its optimised code. */
export function compile(
  call: string,
  build: Build,
  memory: 'plain' | 'shared',
): WebAssembly.Module {
  let module = compiled[memory].get(build);
  if (module) return module;
  try {
    module = toModule(build, memory === 'shared');
  } catch (error) {
    const reason = whyWasmIsUnavailable() ?? `the kernel did not compile (${messageOf(error)})`;
    throw new HashlanesError('WASM_UNAVAILABLE', `${call}: ${reason}`);
  }
  compiled[memory].set(build, module);
  return module;
}
