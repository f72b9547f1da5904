// FIPS 180-4 section 5.3.6: SHA-512/t starts from a hash of its own name. No library lets that hash
// begin from the altered words that the section asks for, so one block of SHA-512 is worked here.
import { cubeRoots, squareRoots } from './roots.js';

const wrap = (x) => BigInt.asUintN(64, x);
const rotations = (x, ...counts) =>
  counts.reduce((sum, count) => sum ^ wrap((x >> count) | (x << (64n - count))), 0n);

function compress(start, block) {
  const w = Array.from({ length: 16 }, (_, t) => block.readBigUInt64BE(8 * t));
  for (let t = 16; t < 80; t++) {
    const sigma0 = rotations(w[t - 15], 1n, 8n) ^ (w[t - 15] >> 7n);
    const sigma1 = rotations(w[t - 2], 19n, 61n) ^ (w[t - 2] >> 6n);
    w.push(wrap(w[t - 16] + sigma0 + w[t - 7] + sigma1));
  }
  const end = cubeRoots(80, 64n).reduce(([a, b, c, d, e, f, g, h], k, t) => {
    const t1 = h + rotations(e, 14n, 18n, 41n) + ((e & f) ^ (~e & g)) + k + w[t];
    const t2 = rotations(a, 28n, 34n, 39n) + ((a & b) ^ (a & c) ^ (b & c));
    return [wrap(t1 + t2), a, b, c, wrap(d + t1), e, f, g];
  }, start);
  return end.map((word, i) => wrap(word + start[i]));
}

function startOf(name) {
  const block = Buffer.alloc(128);
  block[block.write(name)] = 0x80;
  block[127] = 8 * name.length;
  const altered = squareRoots(8).map((word) => word ^ 0xa5a5a5a5a5a5a5a5n);
  return compress(altered, block);
}

export const sha512t = () => [
  ['SHA512_224_START', 64, 'A hash of the text "SHA-512/224".', startOf('SHA-512/224')],
  ['SHA512_256_START', 64, 'A hash of the text "SHA-512/256".', startOf('SHA-512/256')],
];
