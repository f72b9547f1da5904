// Which costs suit a device, and why.
import { guessCost } from './costs.js';
import { duration, memory } from './format.js';

/** The longest that someone should wait for a note to open. */
const PATIENCE_MS = 1000;

const timeOf = ({ ms, isEstimate }) => `${isEstimate ? 'about ' : ''}${duration(ms)}`;

function whyNot(result) {
  return result.ms > PATIENCE_MS
    ? `${result.label} is stronger, but would take ${timeOf(result)}.`
    : `${result.label} is stronger and would take ${timeOf(result)}, but was not tried, and a browser may refuse ${memory(result.costs.memoryKiB)}.`;
}

/** Takes `{ label, costs, ms, isEstimate }` for each choice, and gives the `best` with its `reason`. */
export function advise(results) {
  const ranked = results.toSorted((a, b) => guessCost(a.costs) - guessCost(b.costs));
  const tried = ranked.filter(({ isEstimate }) => !isEstimate);
  const bearable = tried.findLast(({ ms }) => ms <= PATIENCE_MS);
  const best = bearable ?? tried.toSorted((a, b) => a.ms - b.ms)[0];
  const next = ranked.find(({ costs }) => guessCost(costs) > guessCost(best.costs));
  const why = bearable
    ? `Unlocking takes ${timeOf(best)}. Of the costs that ran within a second, these make guessing the password hardest.`
    : `No costs ran within a second, and these are the quickest, at ${timeOf(best)}.`;
  return { best, reason: next ? `${why} ${whyNot(next)}` : why };
}
