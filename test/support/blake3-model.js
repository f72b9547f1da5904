// Whole chunks and parents of unkeyed BLAKE3, written plainly, for positions that no input reaches.
const IV = [2, 3, 5, 7, 11, 13, 17, 19].map((prime) => ((Math.sqrt(prime) % 1) * 2 ** 32) >>> 0);
const PERMUTATION = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8];
const [CHUNK_START, CHUNK_END, PARENT] = [1, 2, 4];

const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));
const toBytes = (words) => Buffer.from(words.buffer);

function compress(h, block, counter, flags) {
  const v = Uint32Array.of(...h, ...IV.slice(0, 4), counter, counter / 2 ** 32, 64, flags);
  let m = new Uint32Array(Uint8Array.from(block).buffer);
  for (let round = 0; round < 7; round++) {
    for (let step = 0; step < 16; step++) {
      const [column, slant] = [(step >> 1) % 4, step >> 3];
      const [a, b, c, d] = [0, 1, 2, 3].map((row) => 4 * row + ((column + row * slant) % 4));
      v[a] += v[b] + m[step];
      v[d] = rotate(v[d] ^ v[a], step % 2 ? 8 : 16);
      v[c] += v[d];
      v[b] = rotate(v[b] ^ v[c], step % 2 ? 7 : 12);
    }
    m = PERMUTATION.map((i) => m[i]);
  }
  return v.slice(0, 8).map((word, i) => word ^ v[i + 8]);
}

/** The chaining value of a power of two of whole chunks, the first of which has the number `first`. */
export function subtreeValue(bytes, first) {
  if (bytes.length > 1024) {
    const half = bytes.length / 2;
    const left = subtreeValue(bytes.subarray(0, half), first);
    const right = subtreeValue(bytes.subarray(half), first + half / 1024);
    return toBytes(compress(IV, [...left, ...right], 0, PARENT));
  }
  let h = IV;
  for (let at = 0; at < 1024; at += 64) {
    const flags = (at === 0 ? CHUNK_START : 0) | (at === 960 ? CHUNK_END : 0);
    h = compress(h, bytes.subarray(at, at + 64), first, flags);
  }
  return toBytes(h);
}
