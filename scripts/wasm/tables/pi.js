// FSB's table: bit k, counting from the top of byte 0, is the parity of pi's (k + 1)th decimal.
import assert from 'node:assert';
import { createHash } from 'node:crypto';

const TABLE_BYTES = 272_384;
const GUARD_DIGITS = 30;

/** Terms `first` up to `end` of the Chudnovsky series, by binary splitting: they add up to t / q. */
function series(first, end) {
  if (end - first === 1n) {
    const k = first;
    const p = k === 0n ? 1n : -(6n * k - 5n) * (2n * k - 1n) * (6n * k - 1n);
    const q = k === 0n ? 1n : (k * 640_320n) ** 3n / 24n;
    return { p, q, t: p * (13_591_409n + 545_140_134n * k) };
  }
  const middle = (first + end) / 2n;
  const [a, b] = [series(first, middle), series(middle, end)];
  return { p: a.p * b.p, q: a.q * b.q, t: a.t * b.q + a.p * b.t };
}

/** About sqrt(n) * 2^bits, by Newton's method with doubling precision. */
function scaledRoot(n, bits) {
  if (bits <= 40n) return BigInt(Math.round(Math.sqrt(Number(n)) * 2 ** Number(bits)));
  const coarse = bits / 2n + 2n;
  const guess = scaledRoot(n, coarse) << (bits - coarse);
  return (guess + (n << (2n * bits)) / guess) >> 1n;
}

export function piTable() {
  const digits = 8 * TABLE_BYTES + GUARD_DIGITS;
  const bits = BigInt(Math.ceil(digits * Math.log2(10)));
  const { q, t } = series(0n, BigInt(Math.ceil(digits / 14)));
  const scaled = (426_880n * scaledRoot(10_005n, bits) * q) / t;
  const decimals = ((scaled * 10n ** BigInt(digits)) >> bits).toString().slice(1);

  const table = Buffer.alloc(TABLE_BYTES);
  for (let k = 0; k < 8 * TABLE_BYTES; k++)
    table[k >> 3] |= (decimals.charCodeAt(k) & 1) << (7 - (k & 7));
  assert.equal(
    createHash('sha256').update(table).digest('hex'),
    '6fc367421680648df07591d51c9346bf8e41f705c4e6f01c2e34587b820ed408',
  );
  return table;
}
