// Writes a module as text that compresses well. src/ts/platform/embedded-wasm.ts reads it, and
// describes the format.

/** The commonest values become lower-case letters, which are cheap to gzip beside JavaScript. */
function toText(values) {
  const toChars = (digit) =>
    ['', '#', '%'][Math.floor(digit / 86)] + String.fromCharCode(40 + ((digit + 46) % 86));
  return values.map((value) => toChars((value + 12) % 258)).join('');
}

const NUMBER_FOLLOWS = 256;

/** A constant, a load or a store, up to its last operand. Any other match costs only room. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches bytes.
const BEFORE_NUMBER = /(?:[AB]|[(->][\0-\x03]|\xfd[\0\vW\]][\0\x03\x04])$/;

export function packWasm(bytes) {
  const [code, numbers, ranks] = [[], [], []];
  const recent = [...Array(256).keys()];
  for (let at = 0; at < bytes.length; ) {
    const byte = bytes[at++];
    const isOnLocal = byte >= 0x20 && byte <= 0x22;
    if (isOnLocal && at === bytes.length) {
      code.push(NUMBER_FOLLOWS); // As code, it would need an operand.
      numbers.push(byte);
    } else if (isOnLocal) {
      const rank = recent.indexOf(bytes[at++]);
      code.push(byte);
      ranks.push(rank);
      recent.unshift(...recent.splice(rank, 1));
    } else {
      code.push(byte);
      const length = bytes.subarray(at).findIndex((next) => next < 0x80) + 1;
      if (length === 0 || !BEFORE_NUMBER.test(String.fromCharCode(...code.slice(-3)))) continue;
      code.push(NUMBER_FOLLOWS);
      numbers.push(...bytes.subarray(at, at + length));
      at += length;
    }
  }
  return [code, numbers, ranks].map(toText).join(' ');
}
