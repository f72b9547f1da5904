// Arithmetic on bytes that several tables are made of.

export const range = (length) => [...Array(length).keys()];

/** In GF(256): by default, in the field of AES. */
export function multiply(a, b, modulus = 0x11b) {
  let product = 0;
  for (; b > 0; b >>= 1, a = (a << 1) ^ (a & 0x80 ? modulus : 0)) if (b & 1) product ^= a;
  return product;
}

export function sBox(x) {
  const inverse = range(256).find((y) => multiply(x, y) === 1) ?? 0;
  const twice = inverse * 0x101;
  return [8, 7, 6, 5, 4].reduce((sum, shift) => sum ^ (twice >> shift), 0x63) & 0xff;
}

/** The word with these bytes, the least significant first. */
export const toWord = (bytes) => bytes.reduceRight((word, byte) => (word << 8n) | BigInt(byte), 0n);
