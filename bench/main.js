// npm run bench -- [--engine node|chromium] [--only <reports>] [--peer <part of a name>] [--rounds 11]
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { engines } from './engines.js';
import { argon2Reports } from './reports/argon2.js';
import { hashReports } from './reports/hashes.js';

const reports = { ...argon2Reports, ...hashReports };

const { values: flags } = parseArgs({
  options: {
    engine: { type: 'string', default: Object.keys(engines).join() },
    only: { type: 'string', default: Object.keys(reports).join() },
    peer: { type: 'string', default: '' },
    rounds: { type: 'string', default: '11' },
  },
});
const settings = { peer: flags.peer, rounds: Number(flags.rounds) };

/** The entries that a comma-separated flag names. */
function choose(flag, choices) {
  return flags[flag].split(',').map((name) => {
    if (!Object.hasOwn(choices, name))
      throw new Error(`--${flag} takes ${Object.keys(choices).join(', ')}`);
    return [name, choices[name]];
  });
}
const chosenReports = choose('only', reports);

console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores. Medians of ${settings.rounds} rounds.`,
);
console.log("A ratio is the peer's time divided by ours.");
for (const [name, start] of choose('engine', engines)) {
  const engine = await start();
  if (!engine) {
    console.log(`\nSkipped ${name}: it is not on PATH.`);
    continue;
  }
  try {
    for (const [, report] of chosenReports) await report(engine, settings);
  } finally {
    await engine.close();
  }
}
