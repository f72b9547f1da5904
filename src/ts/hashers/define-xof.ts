import { refuseExtra, unlessFromLoop } from '../common/arguments.js';
import type { Bytes } from '../common/bytes.js';
import { readInteger } from '../common/options.js';
import { type HashFacts, MAX_LENGTH } from '../hash-driver/facts.js';
import { defineHash } from './define-hash.js';
import { CheckedHasher } from './hasher.js';
import type { HashState } from './state.js';
import type { Xof } from './types.js';

class CheckedXofHasher extends CheckedHasher<HashState> {
  squeeze(length: number, extra?: unknown): Bytes {
    const state = this.unfinished('squeeze');
    const call = `${state.name}.squeeze`;
    refuseExtra(call, unlessFromLoop(extra));
    const checked = readInteger(call, 'length', length, [0, MAX_LENGTH]);
    return this.changing(() => state.squeeze(checked));
  }
}

/** `defineHash` for an extendable-output function, whose hashers have `squeeze`. */
export function defineXof<Options>(facts: HashFacts): Xof<Options> {
  return defineHash({ ...facts, isExtendable: true }, undefined, CheckedXofHasher);
}
