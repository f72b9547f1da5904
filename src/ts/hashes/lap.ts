// A hash kernel's part in the race of its builds.
import { areEqual, type Bytes } from '../common/bytes.js';
import type { Build } from '../wasm/kernel.js';
import { countWork, isWide, runHeat } from '../wasm/race.js';
import { LAP_BYTES, MIN_COUNTED_BYTES } from '../wasm/race-rules.js';
import { distrust } from '../wasm/select.js';
import { readConfig } from './config.js';
import { digestOf } from './open-session.js';
import type { HashSpec } from './spec.js';

/** A prime, so that no two chunks of a tree are alike. */
const PATTERN_BYTES = 251;

function fillWithPattern(message: Bytes): void {
  for (let i = 0; i < PATTERN_BYTES; i++) message[i] = i;
  for (let at = PATTERN_BYTES; at < message.length; at *= 2) message.copyWithin(at, 0, at);
}

/**
 * A wide build is fast only once an experimental optimiser has rewritten it. So the very laps by
 * which it could win must give the digest of the first build.
 */
function checkWide(
  spec: HashSpec,
  entrants: readonly Build[],
  digests: (Bytes | undefined)[],
): void {
  const wide = entrants.findIndex(isWide);
  const [expected, digest] = [digests[0], digests[wide]];
  if (digest && !(expected && areEqual(digest, expected)))
    distrust(spec.name, spec.kernel, entrants[wide] as Build);
}

/** Counts input that is about to be hashed, and runs a heat if one is due. No session may be open. */
export function countInput(spec: HashSpec, length: number): void {
  if (length < MIN_COUNTED_BYTES) return;
  const entrants = countWork(spec.kernel, length);
  if (entrants.length < 2) return;

  const message = new Uint8Array(LAP_BYTES);
  if (IS_FOR_NODE) fillWithPattern(message);
  // The default options, since others can be far slower. A hash that needs a key times nothing.
  const digests = runHeat(spec.kernel, entrants, (build) =>
    digestOf(spec, readConfig(spec.name, spec, undefined), message, build),
  );
  if (IS_FOR_NODE) checkWide(spec, entrants, digests);
}
