import { fromLatin1 } from '../common/base64.js';
import { HashlanesError, messageOf } from '../common/errors.js';

/** The builds of a C kernel, in base64. */
export interface Kernel {
  readonly scalar: string;
  /** Absent where it would be no faster. */
  readonly simd?: string;
  /** With relaxed SIMD, used only where every machine gives the same result. */
  readonly relaxed?: string;
  /** Bytes for `hash_prepare`. */
  readonly table?: string;
}

/** A module whose one function holds a v128 local. */
const SIMD_PROBE =
  '\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x0a\x06\x01\x04\x01\x01\x7b\x0b';
/** The same, with a relaxed swizzle of that local. */
const RELAXED_PROBE =
  '\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x0a\x0e\x01\x0c\x01\x01\x7b\x20\0\x20\0\xfd\x80\x02\x1a\x0b';
const EMPTY_MODULE = '\0asm\x01\0\0\0';

// The kernels have no atomic instructions, so a build for shared memory would differ in a single
// byte: the limits flag of its memory import. Setting that byte here saves shipping it twice.
const PLAIN_MEMORY_IMPORT = '\x06memory\x02\x01';
const SHARED_MEMORY_IMPORT = '\x06memory\x02\x03';

let simdAllowed = true;
let simdSupported: boolean | undefined;
let relaxedSupported: boolean | undefined;
const compiled = {
  plain: new Map<string, WebAssembly.Module>(),
  shared: new Map<string, WebAssembly.Module>(),
};

export function allowSimd(allowed: boolean): void {
  simdAllowed = allowed;
}

export function usesSimd(): boolean {
  simdSupported ??= typeof WebAssembly === 'object' && WebAssembly.validate(fromLatin1(SIMD_PROBE));
  return simdAllowed && simdSupported;
}

/** The build of a kernel that this engine and the settings call for. */
export function chooseBuild(kernel: Kernel): string {
  if (!kernel.simd || !usesSimd()) return kernel.scalar;
  if (!kernel.relaxed) return kernel.simd;
  relaxedSupported ??= WebAssembly.validate(fromLatin1(RELAXED_PROBE));
  return relaxedSupported ? kernel.relaxed : kernel.simd;
}

/** Why no kernel can run here, if so. */
export function whyWasmIsUnavailable(): string | undefined {
  if (typeof WebAssembly !== 'object')
    return 'this runtime has no WebAssembly, or has it turned off';
  try {
    new WebAssembly.Module(fromLatin1(EMPTY_MODULE));
    return undefined;
  } catch (error) {
    return `compiling WebAssembly is forbidden; a Content Security Policy needs 'wasm-unsafe-eval' in script-src (${messageOf(error)})`;
  }
}

/** Compiles a build once. Workers get this module, and so share its optimised code. */
export function compile(
  call: string,
  build: string,
  memory: 'plain' | 'shared',
): WebAssembly.Module {
  let module = compiled[memory].get(build);
  if (module) return module;
  try {
    let binary = atob(build);
    if (memory === 'shared') binary = binary.replace(PLAIN_MEMORY_IMPORT, SHARED_MEMORY_IMPORT);
    module = new WebAssembly.Module(fromLatin1(binary));
  } catch (error) {
    const reason = whyWasmIsUnavailable() ?? `the kernel did not compile (${messageOf(error)})`;
    throw new HashlanesError('WASM_UNAVAILABLE', `${call}: ${reason}`);
  }
  compiled[memory].set(build, module);
  return module;
}
