import scalar256 from '../../../wasm/lsh256.scalar.wasm';
import simd256 from '../../../wasm/lsh256.simd.wasm';
import scalar512 from '../../../wasm/lsh512.scalar.wasm';
import simd512 from '../../../wasm/lsh512.simd.wasm';
import { defineHash } from '../hashes/define.js';
import type { Hash, LengthOptions } from '../hashes/types.js';
import type { Kernel } from '../wasm/compile.js';

function lsh(name: string, size: number, kernel: Kernel): Hash<LengthOptions> {
  return defineHash({
    name,
    kernel,
    outputLength: size,
    outputLengths: [1, size],
    blockLength: 4 * size,
    stateLength: 2 * size,
  });
}

/** LSH-256-n, of the Korean standard KS X 3262, with 1 to 32 bytes of output; 32 by default. The length is hashed in. */
export const lsh256 = /* @__PURE__ */ lsh('lsh256', 32, { scalar: scalar256, simd: simd256 });
/** LSH-512-n, of the Korean standard KS X 3262, with 1 to 64 bytes of output; 64 by default. The length is hashed in. */
export const lsh512 = /* @__PURE__ */ lsh('lsh512', 64, { scalar: scalar512, simd: simd512 });
