// npm run bench -- [reports] [--engine <engines>] [--peer <part of a name>] [--rounds 11] [--tries 1]
// prints the chosen reports, or all. With --write, each replaces its section of the docs, and
// those that have none run only if they are named.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { root } from '../scripts/run.js';
import { ENGINES } from './engines.js';
import { describeCommit, describeMachine, watchStolenTime } from './machine.js';
import { describePeers, expectFullRun, hasSection, writeSection } from './page.js';
import { argon2Reports } from './reports/argon2.js';
import { buildReports } from './reports/builds.js';
import { bundleReports } from './reports/bundles.js';
import { barChart } from './reports/charts.js';
import { derivationReports } from './reports/derivation.js';
import { fileReports } from './reports/files.js';
import { hashReports } from './reports/hashes.js';
import { limitReports } from './reports/limits.js';
import { poolReports } from './reports/pool.js';
import { researchReports } from './reports/research.js';
import { surveyReports } from './reports/survey.js';
import { tableReports } from './reports/table.js';

const REPORTS = {
  ...argon2Reports,
  ...derivationReports,
  ...poolReports,
  ...hashReports,
  ...buildReports,
  ...fileReports,
  ...researchReports,
  ...surveyReports,
  ...bundleReports,
  ...tableReports,
  ...limitReports,
};

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    engine: { type: 'string' },
    peer: { type: 'string' },
    rounds: { type: 'string', default: '11' },
    tries: { type: 'string', default: '1' },
    write: { type: 'boolean' },
  },
});

/** The names, or all the choices if there are none. */
function choose(what, names, choices) {
  const [all, unknown] = [
    Object.keys(choices),
    names.find((name) => !Object.hasOwn(choices, name)),
  ];
  if (unknown === undefined) return names.length > 0 ? names : all;
  throw new Error(`There is no ${what} '${unknown}'. Choose from ${all.join(', ')}.`);
}
const engines = choose('engine', flags.engine?.split(',') ?? [], ENGINES);
const isWanted = (name) => !flags.write || positionals.length > 0 || hasSection(name);
const reports = choose('report', positionals, REPORTS).filter(isWanted);
for (const name of ['rounds', 'tries']) {
  if (!/^[1-9]\d*$/.test(flags[name]))
    throw new Error(`--${name} must be a whole number from 1 on, got '${flags[name]}'.`);
}
if (flags.write) expectFullRun(flags);

/** Of the engines that the present report has used. */
const versions = new Set();

const NO_ENGINE = Symbol('--engine leaves a report none of its engines');

/** Gives what `use` gives in each of these engines. Only one runs at a time. */
async function inEach(names, use) {
  const results = [];
  const chosen = names.filter((name) => engines.includes(name));
  if (chosen.length === 0) throw NO_ENGINE;
  for (const name of chosen) {
    const engine = await ENGINES[name](name);
    versions.add(`${name.split(' ')[0]} ${engine.version}`);
    results.push(await use(engine.run, name).finally(engine.close));
  }
  return results;
}

async function chart(name, bars, options) {
  if (!flags.write) return undefined;
  mkdirSync(join(root, 'docs/internals/charts'), { recursive: true });
  writeFileSync(join(root, `docs/internals/charts/${name}.svg`), await barChart(bars, options));
  return `![${options.title}](charts/${name}.svg)`;
}

/** A host that takes more of the cores' time than this distorts the figures, those of threads most. */
const MAX_STOLEN = 0.05;

/** A report's text. It is measured again while the host is busy, with a warning if it stays busy. */
async function measure(name) {
  versions.clear();
  for (let triesLeft = Number(flags.tries); ; ) {
    const stolenShare = watchStolenTime();
    const context = { inEach, chart, peer: flags.peer ?? '', rounds: Number(flags.rounds) };
    const paragraphs = (await REPORTS[name](context)).filter(Boolean);
    const stolen = stolenShare();
    if (stolen > MAX_STOLEN && --triesLeft > 0) continue;
    if (stolen > MAX_STOLEN)
      console.error(
        `Measure ${name} again: the host took ${Math.round(100 * stolen)}% of the cores' time.`,
      );
    const where = [describeMachine(), ...versions].join('; ');
    return [...paragraphs, `*Measured at ${describeCommit()} on ${where}.*`].join('\n\n');
  }
}

if (flags.write) writeSection('peers', describePeers());

// A report that fails keeps its old section, and does not stop the others.
for (const name of reports) {
  const start = performance.now();
  try {
    const text = await measure(name);
    console.log(`${text}\n`);
    if (flags.write && hasSection(name)) writeSection(name, text);
    console.error(`${name} took ${Math.round((performance.now() - start) / 1000)} s.\n`);
  } catch (error) {
    if (error === NO_ENGINE) console.error(`${name} runs in none of these engines.\n`);
    else {
      console.error(`${name} failed:`, error);
      process.exitCode = 1;
    }
  }
}
