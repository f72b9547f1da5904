// Writes a module as text that compresses well. src/ts/platform/packed-wasm.ts reads it, and
// describes the format and these constants.
const BASE = 86;
const FIRST_CHAR = 40;
const SHIFT = 12;
const [CONSTANT_FOLLOWS, OFFSET_FOLLOWS] = [256, 257];
const [LOCAL_GET, LOCAL_TEE] = [0x20, 0x22];

function toText(values) {
  const toChars = (digit) =>
    ['', '#', '%'][Math.floor(digit / BASE)] +
    String.fromCharCode(FIRST_CHAR + ((digit + BASE - FIRST_CHAR) % BASE));
  return values.map((value) => toChars((value + SHIFT) % (3 * BASE))).join('');
}

// Instructions up to their last operand. Any other match costs only room.
const BEFORE_CONSTANT = /[AB]$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches bytes.
const BEFORE_OFFSET = /(?:[(->][\0-\x03]|\xfd[\0\vW\]][\0\x03\x04])$/;

export function packWasm(bytes) {
  const [code, locals, constants, offsets] = [[], [], [], []];
  const recent = [...Array(256).keys()];
  for (let at = 0; at < bytes.length; ) {
    const byte = bytes[at++];
    const isOnLocal = byte >= LOCAL_GET && byte <= LOCAL_TEE;
    if (isOnLocal && at === bytes.length) {
      code.push(OFFSET_FOLLOWS); // As code, it would need an operand.
      offsets.push(byte);
    } else if (isOnLocal) {
      code.push(byte);
      locals.push(recent.indexOf(bytes[at++]));
      recent.unshift(...recent.splice(locals.at(-1), 1));
    } else {
      code.push(byte);
      const length = bytes.subarray(at).findIndex((next) => next < 0x80) + 1;
      const latest = String.fromCharCode(...code.slice(-3));
      const isConstant = BEFORE_CONSTANT.test(latest);
      if (length === 0 || !(isConstant || BEFORE_OFFSET.test(latest))) continue;
      code.push(isConstant ? CONSTANT_FOLLOWS : OFFSET_FOLLOWS);
      (isConstant ? constants : offsets).push(...bytes.subarray(at, at + length));
      at += length;
    }
  }
  return [code, locals, constants, offsets].map(toText).join(' ');
}
