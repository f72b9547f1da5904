import * as argon2 from '../suites/argon2.js';
import { median, printTable } from './table.js';

const namesFor = (peer) =>
  Object.keys(argon2.contenders).filter((name) => name === 'hashlanes' || name.includes(peer));

/** A column for each case: the median in ms, and for a peer its time divided by ours. */
function printTimes(title, resultsByCase) {
  for (const [caseName, results] of Object.entries(resultsByCase)) {
    for (const [name, { output }] of Object.entries(results)) {
      if (output !== results.hashlanes.output) throw new Error(`${name} disagrees on ${caseName}`);
    }
  }
  const cell = (results, name) => {
    if (!results[name]) return '';
    const ms = median(results[name].times);
    const ratio = (ms / median(results.hashlanes.times)).toFixed(2);
    return name === 'hashlanes' ? ms.toFixed(1) : `${ms.toFixed(1)} (${ratio}×)`;
  };
  const rows = Object.keys(argon2.contenders)
    .map((name) => [name, ...Object.values(resultsByCase).map((results) => cell(results, name))])
    .filter(([, ...cells]) => cells.some(Boolean));
  printTable(title, ['Argon2id, ms', ...Object.keys(resultsByCase)], rows);
}

export const argon2Reports = {
  async warm(engine, { rounds, peer }) {
    const resultsByCase = {};
    for (const caseName of Object.keys(argon2.cases)) {
      resultsByCase[caseName] = await engine.run('warm', {
        caseName,
        names: namesFor(peer),
        rounds,
      });
    }
    printTimes(`${engine.title}: warm`, resultsByCase);
  },

  async first(engine, { rounds, peer }) {
    const caseName = '64 MiB, t=3, p=4';
    const results = {};
    for (let round = 0; round < rounds; round++) {
      for (const name of namesFor(peer)) {
        if (round > 0 && !results[name]) continue;
        const result = await engine.run('first', { caseName, name });
        if (!result) continue;
        results[name] ??= { output: result.output, times: [], addedMiB: [] };
        results[name].times.push(result.ms);
        results[name].addedMiB.push(result.addedMiB);
      }
    }
    printTimes(`${engine.title}: import and first call`, { [caseName]: results });

    const peak = Math.max(...results.hashlanes.addedMiB);
    if (peak)
      console.log(`\nThat call added at most ${peak.toFixed(0)} MiB to hashlanes' process.`);
  },

  async responsiveness(engine, { rounds }) {
    const rows = [];
    for (const threads of [2, 1, 0]) {
      const { mode, abortMs, stallMs } = await engine.run('responsiveness', { threads, rounds });
      rows.push([mode, abortMs.toFixed(1), stallMs.toFixed(1)]);
    }
    const header = ['mode', 'abort to rejection, ms', 'wait for a zero timer, ms'];
    printTable(`${engine.title}: the worst of all rounds, 64 MiB, p=4`, header, rows);
  },
};
