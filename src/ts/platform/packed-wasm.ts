// Reads a kernel from the text in which the JavaScript carries it. In base64 it would take twice the
// room after gzip, which finds repeats only where equal bytes are equal characters.
// scripts/pack-wasm.js writes the text.

/** A character stands for its code modulo BASE. */
const BASE = 86;
/** Those below it are prefixes: "#", which is 35, adds BASE to the next, and "%", 37, twice that. */
const FIRST_CHAR = 40;
/** Added to each value, so that the commonest are lower-case letters, as in the code around them. */
const SHIFT = 12;

/** The values from here on stand for the next constant, and for the next offset. */
const NUMBER_FOLLOWS = 256;
const LOCAL_GET = 0x20;
const LOCAL_TEE = 0x22;

/** Gives the next value, or NaN at the end. */
type Reader = () => number;

function readerOf(text: string): Reader {
  let at = 0;
  return () => {
    const char = text.charCodeAt(at++);
    const digit =
      char < FIRST_CHAR ? (char - 33) * (BASE / 2) + (text.charCodeAt(at++) % BASE) : char % BASE;
    return (digit + 3 * BASE - SHIFT) % (3 * BASE);
  };
}

/**
 * Unrolled code repeats itself but for some operands, so the text has four parts: the code, its
 * locals, its constants and its offsets. The numbers are in LEB128. After each local.get, local.set
 * and local.tee comes the next local. That is given by how recently it was used, which is the same
 * from round to round though the locals differ.
 */
export function unpack(text: string): Uint8Array<ArrayBuffer> {
  const [code, locals, ...numbers] = text.split(' ').map(readerOf) as [Reader, Reader, ...Reader[]];
  const recent = new Uint8Array(256).map((_, local) => local);
  const bytes = [];
  for (let value = code(); value >= 0; value = code()) {
    if (value >= NUMBER_FOLLOWS) {
      const number = numbers[value - NUMBER_FOLLOWS] as Reader;
      while (value > 127) {
        value = number();
        bytes.push(value);
      }
    } else {
      bytes.push(value);
      if (value >= LOCAL_GET && value <= LOCAL_TEE) {
        const rank = locals();
        const local = recent[rank] as number;
        recent.copyWithin(1, 0, rank)[0] = local;
        bytes.push(local);
      }
    }
  }
  return new Uint8Array(bytes);
}
