import {
  COMMON_HASHES,
  EVERYDAY_CHECKSUMS,
  EVERYDAY_HASHES,
  LONG_MESSAGES,
  SHORT_MESSAGES,
} from '../contenders/hashes.js';
import {
  expectSameOutput,
  median,
  megabytesPerSecond,
  ratioOf,
  rounded,
  table,
  times,
} from './figures.js';

const BOTH = ['Node 24', 'Chromium'];

/** A row for each pair, and for each engine our figure and the ratio. */
async function compare(inEach, pairs, { unit, show, ...measurement }) {
  const names = [...new Set(pairs.flatMap(([name, peer]) => [`${name}: hashlanes`, peer]))];
  const namesPeer = pairs.some(([name, peer]) => peer !== `${name}: hash-wasm`);
  const header = ['ours', ...(namesPeer ? ['peer'] : [])];
  const columns = await inEach(BOTH, async (run, engine) => {
    const results = await run('throughput', { names, ...measurement });
    header.push(`${engine}, ${unit}`, 'ratio');
    return pairs.map(([name, peerName]) => {
      const [ours, peer] = [results[`${name}: hashlanes`], results[peerName]];
      if (!peer) return ['', ''];
      if (peerName.startsWith(`${name}:`)) expectSameOutput([ours, peer], name);
      return [rounded(show(median(ours.times))), times(ratioOf(ours, peer))];
    });
  });
  return table(
    header,
    pairs.map(([name, peer], i) => [
      name,
      ...(namesPeer ? [peer] : []),
      ...columns.flatMap((column) => column[i]),
    ]),
  );
}

const ofOneMebibyte = (repeats, rounds) => ({
  length: 2 ** 20,
  repeats,
  rounds,
  unit: 'MB/s',
  show: (ms) => megabytesPerSecond(repeats * 2 ** 20, ms),
});

// A turn is short here, so there is time for several times the rounds.
export const hashReports = {
  async calls({ inEach, rounds }) {
    const peers = ['hash-wasm', 'noble', 'node:crypto'];
    const rows = await inEach([...BOTH, 'Firefox'], async (run, engine) =>
      Object.entries(await run('everydayCalls', { rounds: 2 * rounds + 1 })).map(
        ([title, { repeats, results }], i) => {
          expectSameOutput(Object.values(results), title);
          const { hashlanes } = results;
          const ratios = peers.map((peer) =>
            results[peer] ? times(ratioOf(hashlanes, results[peer])) : '',
          );
          return [
            i === 0 ? engine : '',
            title,
            rounded((1000 * median(hashlanes.times)) / repeats),
            ...ratios,
          ];
        },
      ),
    );
    return [
      '## Everyday calls',
      'These run our kernels, except where it says otherwise. hash-wasm keeps its hasher open, and for HMAC its key too.',
      table(['engine', 'call', 'ours, µs', ...peers], rows.flat()),
    ];
  },

  common: async ({ inEach, rounds }) => [
    '## The main hashes',
    'Each hashes 1 MiB on one thread, beside the same function in hash-wasm. These are our kernels, which serve browsers and hashers.',
    await compare(inEach, COMMON_HASHES, ofOneMebibyte(1, 2 * rounds + 1)),
  ],

  everyday: async ({ inEach, rounds }) => [
    '## More hashes, and checksums',
    'As with [the main hashes](performance.md#the-main-hashes), each takes 1 MiB on one thread, beside hash-wasm.',
    await compare(inEach, EVERYDAY_HASHES, ofOneMebibyte(1, 2 * rounds + 1)),
    // One call of a checksum is too short for a page's clock.
    await compare(inEach, EVERYDAY_CHECKSUMS, ofOneMebibyte(8, 2 * rounds + 1)),
  ],

  async many({ inEach, rounds }) {
    const [count, length] = [20_000, 64];
    const pairs = ['an array', 'one buffer'].flatMap((input) => [
      [input, 'hash-wasm'],
      [input, 'our own `sha256`'],
    ]);
    const header = ['input', 'a loop that calls'];
    const columns = await inEach(BOTH, async (run, engine) => {
      const results = await run('many', { count, length, rounds: 3 * rounds });
      expectSameOutput(Object.values(results), 'many messages');
      header.push(`${engine}, ms`, 'ratio');
      return pairs.map(([input, peer]) => [
        rounded(median(results[input].times)),
        times(ratioOf(results[input], results[peer])),
      ]);
    });
    return [
      '## Many messages',
      `\`hashMany(sha256)\` takes ${rounded(count)} messages of ${length} bytes. It is compared with a loop that makes a call for each, and also puts the digests back to back.`,
      table(
        header,
        pairs.map(([input, peer], i) => [input, peer, ...columns.flatMap((column) => column[i])]),
      ),
    ];
  },

  long: async ({ inEach, rounds }) => [
    '## Hashes that hash-wasm lacks',
    "Each hashes 1 MiB on one thread. Where a function has no serious peer, hash-wasm's BLAKE2b is the yardstick.",
    await compare(inEach, LONG_MESSAGES, ofOneMebibyte(1, 2 * rounds + 1)),
  ],

  short: async ({ inEach, rounds }) => [
    '## Short messages',
    'Each call hashes 64 bytes, beside the same function in hash-wasm. All take turns in one process.',
    await compare(inEach, SHORT_MESSAGES, {
      length: 64,
      repeats: 1000,
      rounds: 5 * rounds,
      unit: 'ns',
      show: (ms) => ms * 1000,
    }),
  ],

  async stream({ inEach, rounds }) {
    const length = 2 ** 30;
    const rows = await inEach(BOTH, async (run, engine) => {
      const { single, stream } = await run('streamInMemory', { length, rounds });
      expectSameOutput([single, stream], 'a stream');
      const speeds = [single, stream].map((result) =>
        rounded(megabytesPerSecond(length, median(result.times))),
      );
      return [engine, ...speeds, times(ratioOf(stream, single))];
    });
    return [
      '## Streams',
      'KT128 hashes 1 GiB that is already in memory.',
      table(['engine', 'one call, MB/s', '`hashStream`, MB/s', 'ratio'], rows),
    ];
  },
};
