// AES-256 of FIPS 197 in counter mode, for the few blocks that Firebase's password hashes need.
// The S-box is computed for each byte, so no branch or index depends on the key. That is slow.
import { allocate, type Bytes, wipe } from '../common/bytes.js';

const CALL = 'aes256Keystream';
const KEY_LENGTH = 32;
const BLOCK_LENGTH = 16;
const ROUNDS = 14;

const at = (bytes: Uint8Array, i: number) => bytes[i] as number;

/** Section 4.2: doubling in GF(256). */
const twice = (x: number) => (x << 1) ^ (-(x >> 7) & 0x11b);

function multiply(a: number, b: number): number {
  let product = 0;
  for (let bit = 7; bit >= 0; bit--) product = twice(product) ^ (a & -((b >> bit) & 1));
  return product;
}

/** Section 5.1.1. The inverse of x is x^254, the product of x^2, x^4 and so on up to x^128. */
function substitute(x: number): number {
  let inverse = 1;
  for (let i = 0, power = x; i < 7; i++) {
    power = multiply(power, power);
    inverse = multiply(inverse, power);
  }
  const spread = inverse ^ (inverse << 1) ^ (inverse << 2) ^ (inverse << 3) ^ (inverse << 4);
  return (spread ^ (spread >> 8) ^ 0x63) & 0xff;
}

/** Section 5.2, a byte at a time. */
function expandKey(key: Uint8Array, roundKeys: Uint8Array): void {
  roundKeys.set(key);
  for (let i = KEY_LENGTH; i < roundKeys.length; i++) {
    const place = i % KEY_LENGTH;
    // The first word of each eight takes the word before it turned by one byte.
    let byte = at(roundKeys, place < 4 ? i - place - 4 + ((place + 1) % 4) : i - 4);
    if (i % BLOCK_LENGTH < 4) byte = substitute(byte);
    if (place === 0) byte ^= 1 << (i / KEY_LENGTH - 1);
    roundKeys[i] = at(roundKeys, i - KEY_LENGTH) ^ byte;
  }
}

/** Section 5.1.3: byte i of the state after MixColumns. */
function mixed(state: Uint8Array, i: number): number {
  const below = (rows: number) => at(state, i - (i % 4) + ((i + rows) % 4));
  return twice(below(0) ^ below(1)) ^ below(1) ^ below(2) ^ below(3);
}

/** Section 5.1, in place. */
function encrypt(block: Uint8Array, roundKeys: Uint8Array, shifted: Uint8Array): void {
  for (let i = 0; i < BLOCK_LENGTH; i++) block[i] = at(block, i) ^ at(roundKeys, i);
  for (let round = 1; round <= ROUNDS; round++) {
    for (let i = 0; i < BLOCK_LENGTH; i++)
      shifted[i] = substitute(at(block, (5 * i) % BLOCK_LENGTH));
    for (let i = 0; i < BLOCK_LENGTH; i++) {
      const byte = round < ROUNDS ? mixed(shifted, i) : at(shifted, i);
      block[i] = byte ^ at(roundKeys, BLOCK_LENGTH * round + i);
    }
  }
}

/** The encryptions of 0, 1, 2 and so on, as 16-byte big-endian numbers, cut to `length` bytes. */
export function aes256Keystream(key: Uint8Array, length: number): Bytes {
  if (key.length !== KEY_LENGTH)
    throw new RangeError(
      `${CALL}: key must be exactly ${KEY_LENGTH} bytes long, got ${key.length}`,
    );
  const stream = allocate(CALL, length);
  const roundKeys = allocate(CALL, BLOCK_LENGTH * (ROUNDS + 1));
  const [block, shifted] = [allocate(CALL, BLOCK_LENGTH), allocate(CALL, BLOCK_LENGTH)];
  expandKey(key, roundKeys);
  for (let start = 0; start < length; start += BLOCK_LENGTH) {
    new DataView(block.fill(0).buffer).setUint32(BLOCK_LENGTH - 4, start / BLOCK_LENGTH);
    encrypt(block, roundKeys, shifted);
    stream.set(block.subarray(0, length - start), start);
  }
  wipe(roundKeys, block, shifted);
  return stream;
}
