// Work that gives each lane of a wide build other input, and leaves any number of lanes idle.
import * as hashlanes from '../../dist/node/index.js';
import * as research from '../../dist/node/research.js';
import { forceBuild } from '../../dist/node/testing.js';
import { hex, pattern } from '../support/bytes.js';

const all = { ...hashlanes, ...research };

/** Digests and saved states of `hash`, whose tree has leaves of `leafLength` bytes. */
export function resultsOf(hash, leafLength) {
  const message = pattern(19 * leafLength);
  const results = [];
  for (let leaves = 1; leaves <= 18; leaves++) {
    for (const length of [leaves * leafLength - 1, leaves * leafLength, leaves * leafLength + 65]) {
      const hasher = hash.create().update(message.subarray(0, length));
      results.push(hasher.save(), hasher.update(message).digest());
    }
    const messages = Array.from({ length: leaves }, (_, i) => message.subarray(i, i + 7 * i * i));
    results.push(hashlanes.hashMany(hash, messages));
  }
  return results.map(hex);
}

export const checks = {
  results({ force, name, leafLength }) {
    forceBuild(force);
    return resultsOf(all[name], leafLength);
  },
};
