// A hash kernel's part in the race of its builds.
import { compile } from '../wasm/compile.js';
import { countWork } from '../wasm/race.js';
import { sessionOf } from './session.js';
import type { Config, HashSpec } from './spec.js';

/** A shorter input spends most of its time in JavaScript, whichever build it gets. */
const MIN_COUNTED_BYTES = 1024;

/** About half a millisecond, which the clock of most pages can still measure. */
const LAP_BYTES = 0x8_0000;

/** Counts input that is about to be hashed. A lap hashes zeros, in an instance that is then let go. */
export function countInput(spec: HashSpec, config: Config, length: number): void {
  if (length < MIN_COUNTED_BYTES) return;
  countWork(spec.kernel, length, (build) => {
    const session = sessionOf(spec, compile(spec.name, build), new Map());
    const zeros = new Uint8Array(LAP_BYTES);
    session.open(spec, config, false);
    return () => session.feed(zeros);
  });
}
