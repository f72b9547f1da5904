// What this engine can run, and what it runs well. Each is found out when it is first asked for.

import { hasRevectorizer } from '#platform';
import { fromLatin1 } from '../common/latin1.js';
import { isFirefox, isJavaScriptCore } from '../platform/engine.js';

/** A module whose one function holds a v128 local. */
const SIMD_PROBE =
  '\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x0a\x06\x01\x04\x01\x01\x7b\x0b';
/** `SIMD_PROBE`, with a relaxed swizzle of its local. */
const RELAXED_PROBE =
  '\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x0a\x0e\x01\x0c\x01\x01\x7b\x20\0\x20\0\xfd\x80\x02\x1a\x0b';

/** Undefined where there is no WebAssembly at all. */
export function isValid(probe: string): boolean | undefined {
  return globalThis.WebAssembly?.validate(fromLatin1(probe));
}

/** Infinity minus itself is a NaN whose sign is set on x86, and clear on ARM. */
function isX86(): boolean {
  const nan = Float32Array.of(Infinity).map((infinity) => infinity - infinity);
  return (new Int32Array(nan.buffer)[0] as number) < 0;
}

/** A build imports the traits that it needs, so a bundle carries only those of its own kernels. */
export type Trait = () => boolean | undefined;

export const simd: Trait = () => isValid(SIMD_PROBE);

/** The kernels use relaxed SIMD only where every machine gives the same result. */
export const relaxedSimd: Trait = () => isValid(RELAXED_PROBE);

/**
 * JavaScriptCore on x86 turns each shuffle into a table look-up. Its releases of spring 2026 also
 * miscompile some shuffles of two vectors (WebKit bug 314024).
 */
export const fastShuffles: Trait = () => !(isJavaScriptCore() && isX86());

/** Firefox takes three instructions for a shuffle of two vectors. */
export const fastPairShuffles: Trait = () => !isFirefox();

/** ARM has 32 vector registers, and engines on x86 use 16. */
export const manyRegisters: Trait = () => !isX86();

/** x86 has 16 scalar registers, of which an engine keeps some for itself. ARM has 31. */
export const fewRegisters: Trait = isX86;

/** V8's revectorizer fuses pairs of vectors into those of AVX2. Without it, a `wide` build is slow. */
export const fusedVectors: Trait = () => hasRevectorizer() && isX86();
