import { cubeRoots } from './roots.js';

const rotate = (x, count) => (x >>> count) | (x << (32 - count));

/** FIPS 180-4 section 6.2.2, step 1, for the block that follows a message of 512 bits. */
function schedule() {
  const w = [2 ** 31, ...Array(14).fill(0), 512];
  for (let t = 16; t < 64; t++) {
    const sigma0 = rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ (w[t - 15] >>> 3);
    const sigma1 = rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ (w[t - 2] >>> 10);
    w.push((w[t - 16] + sigma0 + w[t - 7] + sigma1) >>> 0);
  }
  return w;
}

export function sha256_padding() {
  const w = schedule();
  const sums = cubeRoots(64, 32n).map((k, t) => (Number(k) + w[t]) >>> 0);
  const origin = 'K + W for the padding of a 64-byte message, each four times to fill a vector.';
  return [['PADDING_SCHEDULE', 32, origin, sums.flatMap((sum) => Array(4).fill(sum))]];
}
