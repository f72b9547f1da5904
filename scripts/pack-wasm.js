// Writes a module as text that compresses well. src/ts/wasm/packings/split.ts reads it, and
// describes the format.
const BASE = 86;
const FIRST_CHAR = 40;
const PREFIXES = ['', '#', '%'];

const toChars = (value) =>
  PREFIXES[Math.floor(value / BASE)] + String.fromCharCode(FIRST_CHAR + (value % BASE));

/** In the code, these stand for the next operand of a list. */
const [CONSTANT, OFFSET] = [256, 257];

// Instructions up to their last operand. A false match does no harm, and only packs less well.
const BEFORE_CONSTANT = /[AB]$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches bytes.
const BEFORE_OFFSET = /(?:[(->][\0-\x03]|\xfd[\0\vW\]][\0\x03\x04])$/;

const isOnLocal = (byte) => byte >= 0x20 && byte <= 0x22;

export function packWasm(bytes) {
  const [code, locals, constants, offsets] = [[], [], [], []];
  for (let at = 0; at < bytes.length; ) {
    code.push(bytes[at++]);
    if (isOnLocal(code.at(-1)) && at < bytes.length) {
      locals.push(bytes[at++]);
      continue;
    }
    const latest = String.fromCharCode(...code.slice(-3));
    const isConstant = BEFORE_CONSTANT.test(latest);
    if (!isConstant && !BEFORE_OFFSET.test(latest)) continue;
    const length = bytes.subarray(at).findIndex((next) => next < 0x80) + 1;
    if (length === 0) continue;
    code.push(isConstant ? CONSTANT : OFFSET);
    (isConstant ? constants : offsets).push(...bytes.subarray(at, at + length));
    at += length;
  }
  return [code, locals, constants, offsets].map((values) => values.map(toChars).join('')).join(' ');
}
