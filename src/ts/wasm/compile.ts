import { SHUFFLES_BY_LOOKUP, toModule, whyWasmIsUnavailable } from '#platform';
import { fromLatin1 } from '../common/base64.js';
import { HashlanesError, messageOf } from '../common/errors.js';
import type { Build } from '../platform/types.js';

/** The builds of a C kernel. */
export interface Kernel {
  readonly scalar: Build;
  /** Absent where it would be no faster. */
  readonly simd?: Build;
  /** Another SIMD build, if this engine runs it faster. */
  preferred?(): Build | false;
}

/** For a kernel whose SIMD build shuffles so much that in some engines its twin is faster. */
export function shuffleBound(kernel: Kernel): Kernel {
  return SHUFFLES_BY_LOOKUP ? { scalar: kernel.scalar } : kernel;
}

/** A module whose one function holds a v128 local. */
const SIMD_PROBE =
  '\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x0a\x06\x01\x04\x01\x01\x7b\x0b';
/** The same, with a relaxed swizzle of that local. */
const RELAXED_PROBE =
  '\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x0a\x0e\x01\x0c\x01\x01\x7b\x20\0\x20\0\xfd\x80\x02\x1a\x0b';

let isSimdForbidden: boolean | undefined;
let isSimdSupported: boolean | undefined;
let isRelaxedSupported: boolean | undefined;
const compiled = /* @__PURE__ */ new Map<Build, WebAssembly.Module>();

/** Undefined where there is no WebAssembly at all. */
export function isValid(probe: string): boolean | undefined {
  return globalThis.WebAssembly?.validate(fromLatin1(probe));
}

export function allowSimd(allowed: boolean): void {
  isSimdForbidden = !allowed;
}

export function usesSimd(): boolean | undefined {
  isSimdSupported ??= isValid(SIMD_PROBE);
  return !isSimdForbidden && isSimdSupported;
}

/** The kernels use relaxed SIMD only where every machine gives the same result. */
export function hasRelaxedSimd(): boolean {
  isRelaxedSupported ??= isValid(RELAXED_PROBE);
  return isRelaxedSupported === true;
}

/** The build of a kernel that this engine and the settings call for. */
export function chooseBuild(kernel: Kernel): Build {
  return (usesSimd() && (kernel.preferred?.() || kernel.simd)) || kernel.scalar;
}

/** Compiles a build once. Workers get this module, and so share its optimised code. */
export function compile(call: string, build: Build): WebAssembly.Module {
  try {
    const module = compiled.get(build) ?? toModule(build);
    compiled.set(build, module);
    return module;
  } catch (error) {
    const reason = whyWasmIsUnavailable() ?? messageOf(error);
    throw new HashlanesError('WASM_UNAVAILABLE', `${call}: ${reason}`);
  }
}
