// Each report measures, and gives its section of the docs as paragraphs.
import { startLoginServer } from '../../test/support/examples.js';
import { cases, contenders } from '../contenders/argon2.js';
import { withBusyCores } from '../machine.js';
import { expectSameOutput, fewer, median, ratioOf, rounded, table, times } from './figures.js';

const ONE_LANE_CASE = '64 MiB, t=3, p=1';
export const DEFAULT_CASE = '64 MiB, t=3, p=4';
export const OWASP_CASE = '19 MiB, t=2, p=1';

const PHI = '@phi-ag/argon2';
const NATIVE = Object.keys(contenders).filter((name) => name.includes('native'));
/** These take longer than both other WebAssembly peers, so only the chart's case times them. */
const SLOW = ['argon2id', 'hash-wasm'];

const BOTH = ['Node 24', 'Chromium'];
const MAIN_ENGINES = [...BOTH, 'Firefox', 'WebKit', 'Bun'];

const msOf = (result) => `${rounded(median(result.times))} ms`;

/** Our time, and our ratio to the fastest WebAssembly peer. That is named unless it is the usual one. */
function besideFastest({ hashlanes, ...peers }) {
  const [fastest] = Object.keys(peers)
    .filter((name) => !NATIVE.includes(name))
    .map((name) => ({ name, ratio: ratioOf(hashlanes, peers[name]) }))
    .sort((a, b) => a.ratio - b.ratio);
  if (!fastest) return msOf(hashlanes);
  const named = fastest.name === PHI ? '' : ` (${fastest.name})`;
  return `${msOf(hashlanes)}, ${times(fastest.ratio)}${named}`;
}

/** Ours and @phi-ag/argon2, each in a fresh process or page. They swap places in every round. */
async function timeFirstCalls(run, caseName, rounds) {
  const results = { hashlanes: { times: [] }, [PHI]: { times: [] } };
  const [names, calls] = [Object.keys(results), []];
  for (let round = 0; round < rounds; round++) {
    for (const name of names.reverse()) {
      calls.push(await run('first', { caseName, name }));
      results[name].times.push(calls.at(-1).ms);
    }
  }
  expectSameOutput(calls, caseName);
  return results;
}

async function describeImport(run, rounds) {
  const [ours, peer] = [{ times: [] }, { times: [] }];
  for (let round = 0; round < rounds; round++) {
    ours.times.push(await run('importMs', { name: 'hashlanes' }));
    peer.times.push(await run('importMs', { name: 'hash-wasm' }));
  }
  return `In Node 24 the import alone takes ${msOf(ours)}, and hash-wasm's ${msOf(peer)}: ${times(ratioOf(ours, peer))}.`;
}

export const argon2Reports = {
  async warm({ inEach, rounds, peer, chart }) {
    const [bars, nativeRows] = [[], []];
    const rows = await inEach(MAIN_ENGINES, async (run, engine) => {
      const byCase = {};
      for (const caseName of Object.keys(cases)) {
        const names = Object.keys(contenders)
          .filter((name) => name === 'hashlanes' || name.includes(peer))
          .filter((name) => engine === 'Node 24' || !NATIVE.includes(name))
          .filter((name) => caseName === DEFAULT_CASE || !SLOW.includes(name));
        byCase[caseName] = await run('warm', { caseName, names, rounds });
        expectSameOutput(Object.values(byCase[caseName]), `${caseName} in ${engine}`);
      }
      for (const [name, result] of Object.entries(byCase[DEFAULT_CASE])) {
        if (engine !== 'Bun') bars.push({ panel: engine, name, value: median(result.times) });
        if (!NATIVE.includes(name)) continue;
        const ratios = Object.values(byCase).map((all) => times(ratioOf(all.hashlanes, all[name])));
        nativeRows.push([`${engine}, beside ${name}`, ...ratios]);
      }
      return [engine, ...Object.keys(cases).map((name) => besideFastest(byCase[name]))];
    });
    return [
      '## Argon2id',
      await chart('argon2', bars, {
        title: `Argon2id, ${DEFAULT_CASE}, on two cores: shorter is faster`,
        unit: 'ms',
        order: 'ascending',
      }),
      `These are warm calls, beside the fastest WebAssembly peer, which is ${PHI} unless another is named. Those peers compute the lanes (p) one after the other.`,
      table(['engine', ...Object.keys(cases)], [...rows, ...nativeRows]),
    ];
  },

  async first({ inEach, rounds }) {
    const imports = [];
    const caseNames = [OWASP_CASE, ONE_LANE_CASE, DEFAULT_CASE];
    const rows = await inEach(MAIN_ENGINES, async (run, engine) => {
      const row = [engine];
      for (const caseName of caseNames) {
        const results = await timeFirstCalls(
          run,
          caseName,
          BOTH.includes(engine) ? rounds : fewer(rounds),
        );
        row.push(besideFastest(results));
      }
      const warmed = { times: [] };
      for (let round = 0; round < fewer(rounds); round++)
        warmed.times.push((await run('afterWarmUp', { caseName: DEFAULT_CASE })).ms);
      if (engine === 'Node 24') imports.push(await describeImport(run, rounds));
      return [...row, msOf(warmed)];
    });
    return [
      '## The first call',
      `A login page makes one call, which also loads the library. This is that call, timed from before the import, beside ${PHI}. [\`warmUp()\`](pool.md#starting-and-stopping) does the preparation ahead of time.`,
      table(['engine', ...caseNames, 'p=4, after `warmUp()`'], rows),
      ...imports,
    ];
  },

  async contended({ inEach, rounds }) {
    const names = ['hashlanes', PHI];
    const rows = await inEach(['WebKit', ...BOTH], async (run, engine) => {
      const { threads } = await run('runtimeInfo');
      const both = Object.values(
        await withBusyCores(() => run('warm', { caseName: DEFAULT_CASE, names, rounds })),
      );
      expectSameOutput(both, engine);
      return [
        engine,
        threads,
        ...both.map((result) => rounded(median(result.times))),
        times(ratioOf(...both)),
      ];
    });
    return [
      '## Argon2id on busy cores',
      `These are warm calls at ${DEFAULT_CASE}, while another program keeps every core busy.`,
      table(['engine', 'our threads', 'hashlanes, ms', `${PHI}, ms`, 'ratio'], rows),
    ];
  },

  async logins({ inEach, rounds }) {
    const [names, count, burst] = [['hashlanes', ...NATIVE], 24, 200];
    const [rows] = await inEach(['Node 24'], async (run) => {
      const results = await run('saturated', { caseName: OWASP_CASE, names, count, rounds });
      expectSameOutput(Object.values(results), 'logins');
      const rows = [];
      for (const name of names) {
        const { stallMs, readMs, peakMiB } = await run('burst', {
          name,
          caseName: OWASP_CASE,
          count: burst,
        });
        rows.push([
          name,
          rounded((1000 * count) / median(results[name].times)),
          name === 'hashlanes' ? '' : times(ratioOf(results.hashlanes, results[name])),
          ...[stallMs, readMs, peakMiB].map(rounded),
        ]);
      }
      return rows;
    });
    return [
      '## Logins',
      `The rate is of ${count} calls at once in Node 24, at OWASP's costs (${OWASP_CASE}). The last three columns show what one burst of ${burst} calls does to the rest of a fresh process.`,
      table(
        [
          'library',
          'logins a second',
          'ratio',
          'longest stall, ms',
          'slowest file read, ms',
          'peak RSS, MiB',
        ],
        rows,
      ),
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
        '## The login server',
        `examples/login-server ran in two processes, and took ${count} logins from ${clients} clients on loopback, which shared its cores. It answered ${rounded(rate)} logins a second. The median took ${rounded(median(latencies))} ms, and the 99th percentile ${rounded(slow)} ms.`,
      ];
    } finally {
      await close();
    }
  },

  async overhead({ inEach, rounds }) {
    const repeats = 200;
    const rows = await inEach([...MAIN_ENGINES, 'Node 20'], async (run, engine) => {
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
      'Argon2id runs with 8 KiB and one pass, one call after the other.',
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
      'Each figure is the worst of all rounds, during jobs of 64 MiB with 4 lanes.',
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
      'The rate is memory times passes, and each block that is written also reads one or two others.',
      ...sections.flat(),
    ];
  },
};
