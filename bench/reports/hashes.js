import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LONG_MESSAGES, SHORT_MESSAGES } from '../contenders/hashes.js';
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
  const header = ['ours', 'peer'];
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
    pairs.map((pair, i) => [...pair, ...columns.flatMap((column) => column[i])]),
  );
}

// A turn is short here, so there is time for five times the rounds.
export const hashReports = {
  long: async ({ inEach, rounds }) => [
    '## Hashes beside their peers',
    "One thread, 1 MiB. Where a function has no serious peer, hash-wasm's BLAKE2b is the yardstick. Grøstl's figures are those of its relaxed-SIMD build; Node 20 runs the slower strict one.",
    await compare(inEach, LONG_MESSAGES, {
      length: 2 ** 20,
      repeats: 1,
      rounds: 5 * rounds,
      unit: 'MB/s',
      show: (ms) => megabytesPerSecond(2 ** 20, ms),
    }),
  ],

  short: async ({ inEach, rounds }) => [
    "Messages of 64 bytes, with hash-wasm's hasher kept open:",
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
      'KT128 of 1 GiB that is already in memory.',
      table(['engine', 'one call, MB/s', '`hashStream`, MB/s', 'ratio'], rows),
    ];
  },

  async file({ inEach }) {
    const folder = mkdtempSync(join(tmpdir(), 'hashlanes-bench-'));
    const path = join(folder, 'sparse');
    const rows = [];
    writeFileSync(path, '');
    await inEach(['Node 24'], async (run) => {
      for (const mebibytes of [500, 5120]) {
        truncateSync(path, mebibytes * 2 ** 20);
        for (const hashName of ['kt128', 'blake2b', 'none: reading alone']) {
          const { ms, stallMs, addedMiB } = await run('streamFile', { path, hashName });
          rows.push([
            hashName,
            ...[mebibytes, megabytesPerSecond(mebibytes * 2 ** 20, ms), addedMiB, stallMs].map(
              rounded,
            ),
          ]);
        }
      }
    }).finally(() => rmSync(folder, { recursive: true }));
    return [
      'A sparse file through `createReadStream` in Node 24, once each. Reading alone shows the stalls that the machine causes by itself.',
      table(['hash', 'file, MiB', 'MB/s', 'memory added, MiB', 'longest stall, ms'], rows),
    ];
  },

  async rfsb({ inEach, rounds }) {
    const batchSizes = [1000, 10_000, 40_000, 100_000];
    const pairs = [
      ['1,000 updates of one byte; recomputing', 'update', 'recompute'],
      ['48,000 bytes; the same with `constantTime`', 'table', 'constantTime'],
      ...batchSizes.map((size) => [
        `A batch of ${rounded(size)}; one by one`,
        `batch ${size}`,
        `each ${size}`,
      ]),
    ];
    const header = ['the first; the second'];
    const columns = await inEach(BOTH, async (run, engine) => {
      const results = await run('rfsb', { batchSizes, repeats: 1000, rounds });
      header.push(`${engine}, ms`, 'ratio');
      return pairs.map(([title, ...names]) => {
        const both = names.map((name) => results[name]);
        expectSameOutput(both, title);
        return [
          both.map((result) => rounded(median(result.times))).join('; '),
          times(ratioOf(...both)),
        ];
      });
    });
    return [
      '## RFSB',
      'Here a ratio is the second time divided by the first. A batch gains little, because checking and copying a claim in JavaScript takes nearly as long as recomputing it.',
      table(
        header,
        pairs.map(([title], i) => [title, ...columns.flatMap((column) => column[i])]),
      ),
    ];
  },
};
