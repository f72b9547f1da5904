// The fixtures of every hash, by the name of its export.
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';

const read = (path) =>
  JSON.parse(readFileSync(new URL(`../fixtures/${path}`, import.meta.url), 'utf8'));

/** Known answers from another implementation: `{ source, cases }`. */
export const answers = Object.fromEntries(
  readdirSync(new URL('../fixtures/hashes', import.meta.url)).map((file) => [
    basename(file, '.json'),
    read(`hashes/${file}`),
  ]),
);

const firstStates = read('saved-state-v1.json');

/**
 * Lists of `{ answer, cut, state }`: the state after `cut` bytes of a known answer's input. Those of
 * the first release come first. A hash that has gained a version since has more in its own file.
 */
export const savedStates = Object.fromEntries(
  Object.entries(answers).map(([name, { savedStates = [] }]) => [
    name,
    [...(firstStates[name] ?? []), ...savedStates],
  ]),
);
