// Writes a module as text that compresses well. src/ts/platform/packed-wasm.ts reads it, and
// describes the format and these constants.
const BASE = 86;
const FIRST_CHAR = 40;
const SHIFT = 12;
const NUMBER_FOLLOWS = 256;
const [LOCAL_GET, LOCAL_TEE] = [0x20, 0x22];

function toText(values) {
  const toChars = (digit) =>
    ['', '#', '%'][Math.floor(digit / BASE)] +
    String.fromCharCode(FIRST_CHAR + ((digit + BASE - FIRST_CHAR) % BASE));
  return values.map((value) => toChars((value + SHIFT) % (3 * BASE))).join('');
}

/** A constant, a load or a store, up to its last operand. Any other match costs only room. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches bytes.
const BEFORE_NUMBER = /(?:[AB]|[(->][\0-\x03]|\xfd[\0\vW\]][\0\x03\x04])$/;

export function packWasm(bytes) {
  const [code, numbers, locals] = [[], [], []];
  for (let at = 0; at < bytes.length; ) {
    const byte = bytes[at++];
    const isOnLocal = byte >= LOCAL_GET && byte <= LOCAL_TEE;
    if (isOnLocal && at === bytes.length) {
      code.push(NUMBER_FOLLOWS); // As code, it would need an operand.
      numbers.push(byte);
    } else if (isOnLocal) {
      code.push(byte);
      locals.push(bytes[at++]);
    } else {
      code.push(byte);
      const length = bytes.subarray(at).findIndex((next) => next < 0x80) + 1;
      if (length === 0 || !BEFORE_NUMBER.test(String.fromCharCode(...code.slice(-3)))) continue;
      code.push(NUMBER_FOLLOWS);
      numbers.push(...bytes.subarray(at, at + length));
      at += length;
    }
  }
  return [code, numbers, locals].map(toText).join(' ');
}
