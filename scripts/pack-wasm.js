// Writes a module as text that compresses well. src/ts/platform/embedded-wasm.ts reads it, and
// describes the format.

const toText = (bytes) =>
  bytes
    .map((byte) => (byte + 3) % 256)
    .map((value) => ['', '#', '%'][Math.floor(value / 86)] + String.fromCharCode(40 + (value % 86)))
    .join('');

export function packWasm(bytes) {
  const [code, ranks] = [[], []];
  const recent = [...Array(256).keys()];
  for (let at = 0; at < bytes.length; ) {
    const byte = bytes[at++];
    code.push(byte);
    if (byte < 0x20 || byte > 0x22 || at === bytes.length) continue;
    const rank = recent.indexOf(bytes[at++]);
    ranks.push(rank);
    recent.unshift(...recent.splice(rank, 1));
  }
  return `${toText(code)} ${toText(ranks)}`;
}
