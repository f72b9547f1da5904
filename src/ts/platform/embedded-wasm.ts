// Kernels as text inside the JavaScript. In base64 they would take twice the room after gzip, which
// finds repeats only where equal bytes are equal characters. scripts/pack-wasm.js writes the text.
import { fromLatin1 } from '../common/base64.js';
import { messageOf } from '../common/errors.js';
import type { Build } from './types.js';

/** A byte, plus 3, is a digit in base 86 from "(" on. A "#" before it adds 86, and a "%" 172. */
function toBytes(text: string): number[] {
  const bytes = [];
  for (let at = 0, carry = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 40) bytes.push((carry + code - 43) & 255);
    carry = code < 40 ? (code - 33) * 43 : 0;
  }
  return bytes;
}

/**
 * Unrolled code repeats itself but for the numbers of its locals. So the byte after each local.get,
 * local.set and local.tee is kept apart, as its rank among those used most recently.
 */
function unpack(text: string): Uint8Array<ArrayBuffer> {
  const [code = [], ranks = []] = text.split(' ').map(toBytes);
  const bytes = new Uint8Array(code.length + ranks.length);
  const recent = [...Array(256).keys()];
  for (let from = 0, to = 0; to < bytes.length; ) {
    const byte = code[from++] as number;
    bytes[to++] = byte;
    if (byte < 0x20 || byte > 0x22) continue;
    let rank = ranks[to - from] as number;
    bytes[to] = recent[rank] as number;
    for (; rank > 0; rank--) recent[rank] = recent[rank - 1] as number;
    recent[0] = bytes[to++] as number;
  }
  return bytes;
}

export function toModule(build: Build, isShared: boolean): WebAssembly.Module {
  const bytes = unpack(build as string);
  // The kernels have no atomic instructions, so a build for shared memory would differ in a single
  // bit, among the flags of its memory import. Setting that here saves shipping it twice.
  const flags = String.fromCharCode(...bytes.subarray(0, 256)).indexOf('memory\x02') + 7;
  if (isShared) bytes[flags] = (bytes[flags] as number) | 2;
  return new WebAssembly.Module(bytes);
}

/** Why no kernel can run here, if so. */
export function whyWasmIsUnavailable(): string | undefined {
  if (typeof WebAssembly !== 'object')
    return 'this runtime has no WebAssembly, or has it turned off';
  try {
    new WebAssembly.Module(fromLatin1('\0asm\x01\0\0\0'));
    return undefined;
  } catch (error) {
    return `compiling WebAssembly is forbidden; a Content Security Policy needs 'wasm-unsafe-eval' in script-src (${messageOf(error)})`;
  }
}
