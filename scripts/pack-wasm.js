// Writes a module as text that compresses well. src/ts/platform/embedded-wasm.ts reads it, and
// describes the format.

const toText = (bytes) =>
  [...bytes]
    .map((byte) => (byte.charCodeAt(0) + 12) % 256)
    .map(
      (value) =>
        ['', '#', '%'][Math.floor(value / 86)] + String.fromCharCode(40 + ((value + 46) % 86)),
    )
    .join('');

// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches bytes.
const WITH_OPERAND = /([ -"])(.)|([AB]|[(->][\0-\x03]|\xfd[\0\vW\]][\x03\x04])([\x80-\xff]*.)/gs;

export function packWasm(bytes) {
  let [ranks, numbers] = ['', ''];
  const recent = [...Array(256).keys()];
  const code = bytes
    .toString('latin1')
    .replace(WITH_OPERAND, (_, onLocal, local, other, number) => {
      if (other) {
        numbers += number;
        return other;
      }
      const rank = recent.indexOf(local.charCodeAt(0));
      ranks += String.fromCharCode(rank);
      recent.unshift(...recent.splice(rank, 1));
      return onLocal;
    });
  return [code, ranks, numbers].map(toText).join(' ');
}
