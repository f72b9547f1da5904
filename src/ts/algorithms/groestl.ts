import relaxed256 from '../../../wasm/groestl256.relaxed.wasm';
import scalar256 from '../../../wasm/groestl256.scalar.wasm';
import simd256 from '../../../wasm/groestl256.simd.wasm';
import relaxed512 from '../../../wasm/groestl512.relaxed.wasm';
import scalar512 from '../../../wasm/groestl512.scalar.wasm';
import simd512 from '../../../wasm/groestl512.simd.wasm';
import { defineHash } from '../hashes/define.js';
import type { Hash } from '../hashes/types.js';
import type { Build } from '../platform/types.js';
import { hasRelaxedSimd } from '../wasm/compile.js';

export function groestl(
  name: string,
  outputLength: number,
  { scalar, simd, relaxed }: Record<'scalar' | 'simd' | 'relaxed', Build>,
): Hash {
  const kernel = { scalar, simd, preferred: () => hasRelaxedSimd() && relaxed };
  const blockLength = outputLength <= 32 ? 64 : 128;
  return defineHash({ name, kernel, outputLength, blockLength, stateLength: blockLength });
}

const narrow = { scalar: scalar256, simd: simd256, relaxed: relaxed256 };
const wide = { scalar: scalar512, simd: simd512, relaxed: relaxed512 };

/** Grøstl-224. A SHA-3 finalist, for matching existing data. Its scalar build is not constant-time. */
export const groestl224 = /* @__PURE__ */ groestl('groestl224', 28, narrow);
/** Grøstl-256. A SHA-3 finalist, for matching existing data. Its scalar build is not constant-time. */
export const groestl256 = /* @__PURE__ */ groestl('groestl256', 32, narrow);
/** Grøstl-384. A SHA-3 finalist, for matching existing data. Its scalar build is not constant-time. */
export const groestl384 = /* @__PURE__ */ groestl('groestl384', 48, wide);
/** Grøstl-512. A SHA-3 finalist, for matching existing data. Its scalar build is not constant-time. */
export const groestl512 = /* @__PURE__ */ groestl('groestl512', 64, wide);
