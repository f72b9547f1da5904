// Kernels as text inside the JavaScript. In base64 they would take twice the room after gzip, which
// finds repeats only where equal bytes are equal characters. scripts/pack-wasm.js writes the text.
import { fromLatin1, toLatin1 } from '../common/base64.js';
import { messageOf } from '../common/errors.js';
import type { Build } from './types.js';

/** Gives the next value, or NaN at the end. */
type Reader = () => number;

/**
 * Unrolled code repeats itself but for some operands, so the text has three parts: the code, those
 * numbers, and the locals. A 256 in the code stands for the next number, in LEB128. After each
 * local.get, local.set and local.tee comes the next local, as its rank among those used most recently.
 *
 * A value, plus 12, is a digit in base 86, from "V" round to "U". A "#" before it adds 86, and a "%" 172.
 */
function unpack(text: string): Uint8Array<ArrayBuffer> {
  const [code, numbers, ranks] = text.split(' ').map((part) => {
    let at = 0;
    return () => {
      const char = part.charCodeAt(at++);
      return (
        ((char < 40 ? (char - 33) * 43 + (part.charCodeAt(at++) % 86) : char % 86) + 246) % 258
      );
    };
  }) as [Reader, Reader, Reader];
  const recent = new Uint8Array(256).map((_, i) => i);
  const bytes = [];
  for (let value = code(); value >= 0; value = code()) {
    if (value > 255) {
      while (value > 127) {
        value = numbers();
        bytes.push(value);
      }
      continue;
    }
    bytes.push(value);
    if (value < 0x20 || value > 0x22) continue;
    const rank = ranks();
    const local = recent[rank] as number;
    recent.copyWithin(1, 0, rank)[0] = local;
    bytes.push(local);
  }
  return new Uint8Array(bytes);
}

export function toModule(build: Build): WebAssembly.Module {
  return new WebAssembly.Module(unpack(build as string));
}

/**
 * The kernels have no atomic instructions, so a build for shared memory would differ in a single
 * bit, among the flags of its memory import. Setting that here saves shipping it twice.
 */
export function toSharedModule(build: Build): WebAssembly.Module {
  const bytes = unpack(build as string);
  const flags = toLatin1(bytes.subarray(0, 256)).indexOf('memory\x02') + 7;
  bytes[flags] = (bytes[flags] as number) | 2;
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
