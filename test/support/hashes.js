// The table of hashes. A new algorithm needs a row in test/support/rows, and a file in
// test/fixtures/hashes. A row may have:
//
//   options        An arbitrary for each option.
//   oracles        Other libraries' functions, from test/support/oracles.js.
//   stride         The longest unit of its input, where that is not a block.
//   usesTables     The builds whose addresses depend on the input.
//   isXof, isChecksum, needsKey
import { readdirSync } from 'node:fs';
import * as production from 'hashlanes';
import * as research from 'hashlanes/research';
import { BUILDS } from './setups.js';

export const EXPORTS = { ...production, ...research };

const ROWS = {};
for (const file of readdirSync(new URL('rows', import.meta.url)).sort())
  Object.assign(ROWS, (await import(`./rows/${file.slice(0, -3)}.js`)).default);

export const HASHES = Object.entries(ROWS).map(([name, row]) => ({
  name,
  hash: EXPORTS[name],
  options: {},
  oracles: [],
  usesTables: [],
  stride: EXPORTS[name].blockLength,
  /** The least options that it can be called with. */
  plain: row.needsKey ? { key: 'a key' } : undefined,
  ...row,
}));

export const EVERY_HASH_IN_EVERY_BUILD = HASHES.flatMap((row) =>
  BUILDS.map((build) => ({ ...row, ...build })),
);
