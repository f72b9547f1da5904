// A hash kernel's part in the race of its builds.
import { compile } from '../wasm/compile.js';
import { countWork } from '../wasm/race.js';
import { LAP_BYTES, MIN_COUNTED_BYTES } from '../wasm/race-rules.js';
import { checkIfWide } from './check-wide.js';
import { Session } from './session.js';
import type { Config, HashSpec } from './spec.js';

/** Counts input that is about to be hashed. A lap hashes zeros, in an instance that is then let go. */
export function countInput(spec: HashSpec, config: Config, length: number): void {
  if (length < MIN_COUNTED_BYTES) return;
  countWork(spec.kernel, length, (build) => {
    if (IS_FOR_NODE) checkIfWide(spec, config, build);
    const session = new Session(spec, compile(spec.name, build));
    const zeros = new Uint8Array(LAP_BYTES);
    session.open(spec, config, false);
    return () => session.feed(zeros);
  });
}
