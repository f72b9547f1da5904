import narrow from '#hash-kernel/lsh256';
import wide from '#hash-kernel/lsh512';
import { defineHash } from '../hashes/define.js';
import type { HashKernel } from '../hashes/spec.js';
import type { Hash, LengthOptions } from '../hashes/types.js';

function lsh(name: string, size: number, kernel: HashKernel): Hash<LengthOptions> {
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
export const lsh256 = /* @__PURE__ */ lsh('lsh256', 32, narrow);
/** LSH-512-n, of the Korean standard KS X 3262, with 1 to 64 bytes of output; 64 by default. The length is hashed in. */
export const lsh512 = /* @__PURE__ */ lsh('lsh512', 64, wide);
