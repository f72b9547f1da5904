// npm run bench -- [--only <reports>] [--engine <engines>] [--peer <part of a name>] [--rounds 11]
// [--tries 1] prints the chosen reports. `npm run bench:report` writes all into docs/performance.md.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../scripts/run.js';
import { ENGINES } from './engines.js';
import { describeMachine, watchStolenTime } from './machine.js';
import { argon2Reports } from './reports/argon2.js';
import { barChart } from './reports/charts.js';
import { hashReports } from './reports/hashes.js';
import { limitReports } from './reports/limits.js';
import { surveyReports } from './reports/survey.js';

const REPORTS = { ...argon2Reports, ...hashReports, ...surveyReports, ...limitReports };

const { values: flags } = parseArgs({
  options: {
    engine: { type: 'string', default: Object.keys(ENGINES).join() },
    only: { type: 'string', default: Object.keys(REPORTS).join() },
    peer: { type: 'string', default: '' },
    rounds: { type: 'string', default: '11' },
    tries: { type: 'string', default: '1' },
    write: { type: 'boolean' },
  },
});

/** The names in a comma-separated flag. */
function choose(flag, choices) {
  const names = flags[flag].split(',');
  if (names.every((name) => Object.hasOwn(choices, name))) return names;
  throw new Error(`--${flag} takes ${Object.keys(choices).join(', ')}`);
}
const [engines, reports] = [choose('engine', ENGINES), choose('only', REPORTS)];
const versions = {};

/** Gives what `use` gives in each of these engines, or of all. Only one runs at a time. */
async function inEach(names = engines, use) {
  const results = [];
  for (const name of names.filter((wanted) => engines.includes(wanted))) {
    const engine = await ENGINES[name](name);
    versions[name] = `${name.split(' ')[0]} ${engine.version}`;
    results.push(await use(engine.run, name).finally(engine.close));
  }
  return results;
}

async function chart(name, bars, options) {
  if (!flags.write) return undefined;
  mkdirSync(join(root, 'docs/charts'), { recursive: true });
  writeFileSync(join(root, `docs/charts/${name}.svg`), await barChart(bars, options));
  return `![${options.title}](charts/${name}.svg)`;
}

/** A host that takes more of the cores' time than this distorts the figures, those of threads most. */
const MAX_STOLEN = 0.05;

/** A report's text. It is measured again while the host is busy, and says so if it stays busy. */
async function measure(name) {
  for (let triesLeft = Number(flags.tries); ; ) {
    const stolenShare = watchStolenTime();
    const context = { inEach, chart, peer: flags.peer, rounds: Number(flags.rounds) };
    const paragraphs = (await REPORTS[name](context)).filter(Boolean);
    const stolen = stolenShare();
    if (stolen > MAX_STOLEN) {
      if (--triesLeft > 0) continue;
      paragraphs.push(`The host took ${Math.round(100 * stolen)}% of the cores' time meanwhile.`);
    }
    return paragraphs.join('\n\n');
  }
}

const sections = [];
for (const name of reports) {
  sections.push(await measure(name));
  console.log(`${sections.at(-1)}\n`);
}

if (flags.write) {
  const read = (file) => readFileSync(join(root, 'bench', file), 'utf8');
  const peers = Object.entries(JSON.parse(read('package.json')).devDependencies).filter(([name]) =>
    /argon2|hash-wasm|noble|sodium/.test(name),
  );
  const fields = {
    rounds: flags.rounds,
    machine: describeMachine(),
    engines: Object.values(versions).join(', '),
    peers: peers.map(([name, version]) => `${name} ${version.replace(/.*@/, '')}`).join(', '),
    sections: sections.join('\n\n'),
  };
  writeFileSync(
    join(root, 'docs/performance.md'),
    read('performance.template.md').replace(/\{(\w+)\}/g, (_, field) => fields[field]),
  );
}
