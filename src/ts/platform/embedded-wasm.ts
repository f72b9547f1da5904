// Kernels as text inside the JavaScript. In base64 they would take twice the room after gzip, which
// finds repeats only where equal bytes are equal characters. scripts/pack-wasm.js writes the text.
import { fromLatin1, toLatin1 } from '../common/base64.js';
import { messageOf } from '../common/errors.js';
import type { Build } from './types.js';

/** A byte, plus 12, is a digit in base 86, written from "V" round to "U". A "#" before it adds 86, and a "%" 172. */
function decode(text: string): string {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let at = 0, carry = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 40) bytes[length++] = carry + (code % 86) - 12;
    carry = code < 40 ? (code - 33) * 43 : 0;
  }
  return toLatin1(bytes.subarray(0, length));
}

/** Instructions up to their last operand: those on locals, then constants, loads and stores. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches bytes.
const BEFORE_OPERAND = /([ -"])|[AB]|[(->][\0-\x03]|\xfd[\0\vW\]][\x03\x04]/g;

/**
 * Unrolled code repeats itself but for those operands, so they are kept apart. The number of a local
 * is given as its rank among those used most recently.
 */
function unpack(text: string): string {
  const [code, ranks, numbers] = text.split(' ').map(decode) as [string, string, string];
  const nextNumber = /[\x80-\xff]*./gs;
  const recent = [...Array(256).keys()];
  let at = 0;
  return code.replace(BEFORE_OPERAND, (instruction, isOnLocal) => {
    if (!isOnLocal) return instruction + nextNumber.exec(numbers);
    recent.unshift(...recent.splice(ranks.charCodeAt(at++), 1));
    return instruction + String.fromCharCode(recent[0] as number);
  });
}

export function toModule(build: Build): WebAssembly.Module {
  return new WebAssembly.Module(fromLatin1(unpack(build as string)));
}

/**
 * The kernels have no atomic instructions, so a build for shared memory would differ in a single
 * bit, among the flags of its memory import. Setting that here saves shipping it twice.
 */
export function toSharedModule(build: Build): WebAssembly.Module {
  const text = unpack(build as string)
    .replace('memory\x02\x01', 'memory\x02\x03')
    .replace('memory\x02\x05', 'memory\x02\x07');
  return new WebAssembly.Module(fromLatin1(text));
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
