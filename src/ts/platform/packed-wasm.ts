// Reads a kernel from the text in which the JavaScript carries it. In base64 it would take twice the
// room after gzip, which finds repeats only where equal bytes are equal characters.
// scripts/pack-wasm.js writes the text.

/** A character stands for its code modulo BASE. Those below FIRST_CHAR are prefixes. */
const BASE = 86;
const FIRST_CHAR = 40;
/** The prefix "#" adds BASE to the character after it, and "%" twice that. */
const FIRST_PREFIX = 35;
/** Added to each value, so that the commonest are lower-case letters, as in the code around them. */
const SHIFT = 12;

const NUMBER_FOLLOWS = 256;
const LOCAL_GET = 0x20;
const LOCAL_TEE = 0x22;

/** Gives the next value, or NaN at the end. */
type Reader = () => number;

function readerOf(text: string): Reader {
  let at = 0;
  return () => {
    const prefix = text.charCodeAt(at) < FIRST_CHAR ? text.charCodeAt(at++) : 0;
    const high = prefix === 0 ? 0 : prefix === FIRST_PREFIX ? BASE : 2 * BASE;
    return (high + (text.charCodeAt(at++) % BASE) + 3 * BASE - SHIFT) % (3 * BASE);
  };
}

/**
 * Unrolled code repeats itself but for some operands, so the text has three parts: the code, its
 * numbers, and its locals. NUMBER_FOLLOWS in the code stands for the next number, in LEB128. After
 * each local.get, local.set and local.tee comes the next local.
 */
export function unpack(text: string): Uint8Array<ArrayBuffer> {
  const [code, numbers, locals] = text.split(' ').map(readerOf) as [Reader, Reader, Reader];
  const bytes = [];
  for (let value = code(); value >= 0; value = code()) {
    if (value === NUMBER_FOLLOWS) {
      while (value > 127) {
        value = numbers();
        bytes.push(value);
      }
    } else {
      bytes.push(value);
      if (value >= LOCAL_GET && value <= LOCAL_TEE) bytes.push(locals());
    }
  }
  return new Uint8Array(bytes);
}
