import { toModule, whyWasmIsUnavailable } from '#platform';
import { HashlanesError, messageOf } from '../common/errors.js';
import type { Build } from './kernel.js';

/** Compiles a build once. Workers get this module, and so share its optimised code. */
export function compile(call: string, build: Build): WebAssembly.Module {
  try {
    build.module ??= toModule(build.code);
    return build.module;
  } catch (error) {
    const reason = whyWasmIsUnavailable() ?? messageOf(error);
    throw new HashlanesError('WASM_UNAVAILABLE', `${call}: ${reason}`);
  }
}
