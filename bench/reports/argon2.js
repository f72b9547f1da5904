// Each report measures, and gives its section of docs/performance.md as paragraphs.
import { startLoginServer } from '../../test/support/examples.js';
import { cases, contenders } from '../contenders/argon2.js';
import { withBusyCores } from '../machine.js';
import {
  againstTarget,
  expectSameOutput,
  median,
  ratioOf,
  rounded,
  table,
  target,
  times,
} from './figures.js';

export const DEFAULT_CASE = '64 MiB, t=3, p=4';
export const OWASP_CASE = '19 MiB, t=2, p=1';
const PHI = '@phi-ag/argon2';
const NATIVE = Object.keys(contenders).filter((name) => name.includes('native'));

const namesFor = (peer) =>
  Object.keys(contenders).filter((name) => name === 'hashlanes' || name.includes(peer));

/** A column for each measurement: the median in ms, and for a peer its ratio. */
function timesTable(corner, columns) {
  for (const [title, results] of Object.entries(columns))
    expectSameOutput(Object.values(results), title);
  function cell(results, name) {
    if (!results[name]) return '';
    const ms = rounded(median(results[name].times));
    return name === 'hashlanes'
      ? ms
      : `${ms} (${times(ratioOf(results.hashlanes, results[name]))})`;
  }
  const rows = Object.keys(contenders).map((name) => [
    name,
    ...Object.values(columns).map((results) => cell(results, name)),
  ]);
  return table(
    [corner, ...Object.keys(columns)],
    rows.filter(([, ...cells]) => cells.some(Boolean)),
  );
}

export const argon2Reports = {
  async warm({ inEach, rounds, peer, chart }) {
    const bars = [];
    const tables = await inEach(undefined, async (run, engine) => {
      const columns = {};
      for (const caseName of Object.keys(cases))
        columns[caseName] = await run('warm', { caseName, names: namesFor(peer), rounds });
      for (const [name, result] of Object.entries(columns[DEFAULT_CASE])) {
        if (engine !== 'Node 20') bars.push({ panel: engine, name, value: median(result.times) });
      }
      return timesTable(`${engine}, ms`, columns);
    });
    return [
      '## Argon2id, warm',
      await chart('argon2', bars, {
        title: `Argon2id, ${DEFAULT_CASE}, on two cores: shorter is faster`,
        unit: 'ms',
        order: 'ascending',
      }),
      'The scalar row is our own build without SIMD. libsodium has no lanes, and the other WebAssembly peers compute them in turn.',
      ...tables,
    ];
  },

  async first({ inEach, rounds, peer }) {
    const [columns, warmed] = [{}, []];
    await inEach(['Node 24', 'Chromium', 'Firefox', 'Bun'], async (run, engine) => {
      const results = {};
      const pairs = [];
      for (let round = 0; round < rounds; round++) {
        for (const name of namesFor(peer).filter((name) => !/scalar|sodium/.test(name))) {
          const result =
            (round === 0 || results[name]) &&
            (await run('first', { caseName: DEFAULT_CASE, name }));
          if (!result) continue;
          results[name] ??= { output: result.output, times: [], addedMiB: [] };
          results[name].times.push(result.ms);
          results[name].addedMiB.push(result.addedMiB);
        }
        const [next, ...later] = await run('afterWarmUp', { caseName: DEFAULT_CASE });
        pairs.push([next, median(later)]);
      }
      columns[engine] = results;
      const addedMiB = Math.max(...results.hashlanes.addedMiB);
      warmed.push([
        engine,
        ...[0, 1].map((i) => rounded(median(pairs.map((pair) => pair[i])))),
        times(median(pairs.map(([next, later]) => next / later))),
        addedMiB ? rounded(addedMiB) : '',
      ]);
    });
    return [
      '## Argon2id, the first call',
      `At ${DEFAULT_CASE}, in a fresh process or page, timed from before the import. Ours includes starting two workers.`,
      timesTable('ms', columns),
      table(
        [
          'hashlanes in',
          'call after `warmUp()`, ms',
          'later calls, ms',
          'ratio',
          'most MiB that a first call adds',
        ],
        warmed,
      ),
    ];
  },

  async contended({ inEach, rounds }) {
    const names = ['hashlanes', PHI];
    const rows = await inEach(['WebKit', 'Node 24', 'Chromium'], async (run, engine) => {
      const { threads } = await run('runtimeInfo');
      const both = Object.values(
        await withBusyCores(() => run('warm', { caseName: DEFAULT_CASE, names, rounds })),
      );
      expectSameOutput(both, engine);
      const least = engine === 'WebKit' ? 1 : undefined;
      return [
        engine,
        threads,
        ...both.map((result) => rounded(median(result.times))),
        againstTarget(ratioOf(...both), least),
        target(least),
      ];
    });
    return [
      '## Argon2id on busy cores',
      `These are warm calls at ${DEFAULT_CASE}, while another program keeps every core busy.`,
      table(['engine', 'our threads', 'hashlanes, ms', `${PHI}, ms`, 'ratio', 'target'], rows),
    ];
  },

  async logins({ inEach, rounds }) {
    const [names, count] = [['hashlanes', ...NATIVE], 40];
    const sections = await inEach(['Node 24'], async (run) => {
      const results = await run('saturated', { caseName: OWASP_CASE, names, count, rounds });
      expectSameOutput(Object.values(results), 'logins');
      const rows = [];
      for (const name of names) {
        const rate = rounded((1000 * count) / median(results[name].times));
        const ratio =
          name === 'hashlanes' ? '' : ` (${times(ratioOf(results.hashlanes, results[name]))})`;
        for (const size of name === 'hashlanes' ? [200, 2000] : [200]) {
          const { stallMs, readMs, peakMiB } = await run('burst', {
            name,
            caseName: OWASP_CASE,
            count: size,
          });
          rows.push([
            name,
            size === 200 ? rate + ratio : '',
            size,
            ...[stallMs, readMs, peakMiB].map(rounded),
          ]);
        }
      }
      return table(
        [
          'library',
          'logins a second',
          'burst',
          'longest stall, ms',
          'slowest file read, ms',
          'peak RSS, MiB',
        ],
        rows,
      );
    });
    return [
      '## Logins',
      `Node 24, at OWASP's costs (${OWASP_CASE}). The rate is of ${count} calls at once. A burst is that many calls at once in a fresh process, which meanwhile runs a timer and reads a small file. Ours are calls of \`verifyPassword\`.`,
      ...sections,
    ];
  },

  async server() {
    const [clients, count] = [16, 400];
    const { post, close } = await startLoginServer();
    const latencies = [];
    async function client() {
      for (let i = 0; i < count / clients; i++) {
        const start = performance.now();
        if ((await post('login', 'name', 'password')) !== 200) throw new Error('A login failed.');
        latencies.push(performance.now() - start);
      }
    }
    try {
      await post('register', 'name', 'password');
      const start = performance.now();
      await Promise.all(Array.from({ length: clients }, client));
      const rate = (1000 * count) / (performance.now() - start);
      const slow = latencies.toSorted((a, b) => a - b)[0.99 * count - 1];
      return [
        `examples/login-server in two processes, with ${count} logins from ${clients} clients on loopback, which share its cores: ${rounded(rate)} logins a second. The median took ${rounded(median(latencies))} ms, and the 99th percentile ${rounded(slow)} ms.`,
      ];
    } finally {
      await close();
    }
  },

  async overhead({ inEach, rounds }) {
    const repeats = 200;
    const rows = await inEach(undefined, async (run, engine) => {
      const { pool, sync } = await run('overhead', { repeats, rounds: 3 * rounds });
      expectSameOutput([pool, sync], 'the least job');
      const added = median(pool.times.map((ms, round) => ms - sync.times[round]));
      return [
        engine,
        ...[median(pool.times), median(sync.times), added].map((ms) => (ms / repeats).toFixed(3)),
      ];
    });
    return [
      '## What the pool adds',
      'Argon2id with 8 KiB and one pass, one call after the other.',
      table(['ms a call', '`argon2id`', '`argon2idSync`', 'added'], rows),
    ];
  },

  async responsiveness({ inEach, rounds }) {
    const rows = [];
    await inEach(['Node 24', 'Chromium'], async (run, engine) => {
      for (const threads of [2, 1, 0]) {
        const { mode, abortMs, stallMs } = await run('responsiveness', { threads, rounds });
        rows.push([engine, mode, rounded(abortMs), rounded(stallMs)]);
      }
    });
    return [
      '## Responsiveness',
      'The worst of all rounds, during jobs of 64 MiB with 4 lanes.',
      table(['engine', 'mode', 'abort to rejection, ms', 'wait for a zero timer, ms'], rows),
    ];
  },

  async bandwidth({ inEach }) {
    const [memoryKiB, lanes] = [2 ** 20, [1, 2, 4, 8]];
    const variants = [
      ['argon2d', 1],
      ['argon2i', 3],
    ];
    const rows = variants.flatMap(([variant, passes]) =>
      lanes.map((parallelism) => ({ name: variant + parallelism, variant, passes, parallelism })),
    );
    const sections = await inEach(['Node 24'], async (run) => {
      const results = await run('bandwidth', { memoryKiB, rows, rounds: 3 });
      const rate = (name, passes) =>
        ((passes * memoryKiB * 1024) / median(results[name].times) / 1e6).toFixed(2);
      return [
        table(
          ['GB/s', ...lanes.map((count) => `p=${count}`)],
          variants.map(([variant, passes]) => [
            `${variant}, t=${passes}`,
            ...lanes.map((count) => rate(variant + count, passes)),
          ]),
        ),
        `One thread copies as much memory at ${rate('copy', 1)} GB/s.`,
      ];
    });
    return [
      '## Argon2 at 1 GiB',
      'Node 24, medians of 3 rounds. The rate is memory times passes; each block that is written also reads one or two others.',
      ...sections.flat(),
    ];
  },
};
