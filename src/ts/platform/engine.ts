// Engines are told apart by what they have, since a worker or a runtime may give no name, or a false one.

import { messageOf } from '../common/errors.js';
import { fromLatin1 } from '../common/latin1.js';

/** The engine of Safari and Bun. No other gives its errors a `line`. */
export const isJavaScriptCore = () => 'line' in new Error();

/** No other browser has this global. */
export const isFirefox = () => 'InternalError' in globalThis;

/** The library for Node also serves Deno and Bun, which have Node's modules but not all that is behind them. */
interface Runtimes {
  readonly Bun?: {
    readonly semver: { satisfies(version: string, range: string): boolean };
    file(fd: number): { stream(): ReadableStream<Uint8Array> };
  };
  readonly Deno?: {
    readonly permissions: { querySync(descriptor: object): { readonly state: string } };
  };
}

export const bun = () => (globalThis as Runtimes).Bun;
export const deno = () => (globalThis as Runtimes).Deno;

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
