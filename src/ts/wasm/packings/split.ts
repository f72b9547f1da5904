// `#packing` on the web: each kernel is text that gzips well. In base64 it would take twice the
// room after gzip, which finds repeats only where equal bytes are equal characters.
// scripts/pack-wasm.js writes the text.

/** A character gives a value's remainder by BASE, counted from FIRST_CHAR. */
const BASE = 86;
const FIRST_CHAR = 40;

/** A "#" before it adds BASE, and a "%" twice that. */
const PREFIXES: Partial<Record<string, number>> = { '#': BASE, '%': 2 * BASE };

/** In the code, these stand for the next constant and the next offset. */
const [CONSTANT, OFFSET] = [256, 257];

/** local.get, local.set and local.tee, which take the next of the locals. */
const isOnLocal = (byte: number) => byte >= 0x20 && byte <= 0x22;

/** Gives the next value, or NaN at the end. */
type Reader = () => number;

function readerOf(text: string): Reader {
  let at = 0;
  return () => {
    const added = PREFIXES[text.charAt(at)] ?? 0;
    if (added > 0) at++;
    return added + text.charCodeAt(at++) - FIRST_CHAR;
  };
}

/** Unrolled code repeats itself but for its operands, so the text lists those apart from the code. */
export function unpack(text: string): Uint8Array<ArrayBuffer> {
  const [code, locals, constants, offsets] = text.split(' ').map(readerOf) as [
    Reader,
    Reader,
    Reader,
    Reader,
  ];
  const bytes: number[] = [];
  /** In LEB128, each byte of a number but the last has its top bit set. */
  function copyNumber(from: Reader): void {
    do bytes.push(from());
    while ((bytes.at(-1) as number) >= 0x80);
  }
  for (let value = code(); value >= 0; value = code()) {
    if (value === CONSTANT) copyNumber(constants);
    else if (value === OFFSET) copyNumber(offsets);
    else bytes.push(value);
    const local = isOnLocal(value) ? locals() : Number.NaN;
    if (local >= 0) bytes.push(local);
  }
  return new Uint8Array(bytes);
}
