import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LONG_MESSAGES, SHORT_MESSAGES } from '../suites/hashes.js';
import { median, printTable } from './table.js';

const megabytesPerSecond = (bytes, ms) => Math.round(bytes / ms / 1000);

/** Round by round, since the machine's speed drifts between rounds. */
const ratio = (ours, peer) =>
  `${median(peer.times.map((ms, round) => ms / ours.times[round])).toFixed(2)}×`;

async function compare(engine, pairs, { unit, show, ...measurement }) {
  const names = [...new Set(pairs.flatMap(([name, peer]) => [`${name}: hashlanes`, peer]))];
  const results = await engine.run('throughput', { names, ...measurement });
  const rows = pairs
    .filter(([, peerName]) => results[peerName])
    .map(([name, peerName]) => {
      const [ours, peer] = [results[`${name}: hashlanes`], results[peerName]];
      if (peerName.startsWith(`${name}:`) && ours.output !== peer.output)
        throw new Error(`${peerName} disagrees`);
      return [
        name,
        show(median(ours.times)),
        peerName,
        show(median(peer.times)),
        ratio(ours, peer),
      ];
    });
  printTable(
    `${engine.title}: ${measurement.length} bytes`,
    ['ours', unit, 'peer', unit, 'ratio'],
    rows,
  );
}

// A turn is short here, so there is time for five times the rounds.
export const hashReports = {
  long: (engine, { rounds }) =>
    compare(engine, LONG_MESSAGES, {
      length: 2 ** 20,
      repeats: 1,
      rounds: 5 * rounds,
      unit: 'MB/s',
      show: (ms) => megabytesPerSecond(2 ** 20, ms),
    }),

  short: (engine, { rounds }) =>
    compare(engine, SHORT_MESSAGES, {
      length: 64,
      repeats: 1000,
      rounds: 5 * rounds,
      unit: 'ns',
      show: (ms) => Math.round(ms * 1000),
    }),

  async stream(engine, { rounds }) {
    const length = 2 ** 30;
    const { single, stream } = await engine.run('streamInMemory', { length, rounds });
    if (single.output !== stream.output) throw new Error('hashStream disagrees with one call');
    const speeds = [single, stream].map(({ times }) => megabytesPerSecond(length, median(times)));
    printTable(
      `${engine.title}: KT128 of 1 GiB in memory`,
      ['one call, MB/s', 'hashStream, MB/s', 'ratio'],
      [[...speeds, ratio(stream, single)]],
    );
  },

  async rfsb(engine, { rounds }) {
    const batchSizes = [1000, 10_000, 20_000, 40_000, 100_000];
    const results = await engine.run('rfsb', { batchSizes, repeats: 1000, rounds });
    const rows = [
      ['1,000 updates of one byte; recomputing', 'update', 'recompute'],
      ['48,000 bytes; the same with `constantTime`', 'table', 'constantTime'],
      ...batchSizes.map((size) => [
        `A batch of ${size}; one by one`,
        `batch ${size}`,
        `each ${size}`,
      ]),
    ].map(([title, ...names]) => {
      const [first, second] = names.map((name) => results[name]);
      if (first.output !== second.output) throw new Error(`${names.join(' and ')} disagree`);
      return [
        title,
        median(first.times).toFixed(2),
        median(second.times).toFixed(2),
        ratio(first, second),
      ];
    });
    printTable(`${engine.title}: RFSB-509`, ['work', 'ms', 'ms', 'ratio'], rows);
  },

  async file(engine) {
    if (!engine.hasFiles) return;
    const folder = mkdtempSync(join(tmpdir(), 'hashlanes-bench-'));
    const path = join(folder, 'sparse');
    const rows = [];
    try {
      writeFileSync(path, '');
      for (const mebibytes of [500, 5120]) {
        truncateSync(path, mebibytes * 2 ** 20);
        for (const hashName of ['kt128', 'blake2b', 'none: reading alone']) {
          const { ms, stallMs, addedMiB } = await engine.run('streamFile', { path, hashName });
          rows.push([
            hashName,
            mebibytes,
            megabytesPerSecond(mebibytes * 2 ** 20, ms),
            addedMiB.toFixed(0),
            stallMs.toFixed(1),
          ]);
        }
      }
    } finally {
      rmSync(folder, { recursive: true });
    }
    printTable(
      `${engine.title}: hashStream of a sparse file, once`,
      ['hash', 'file, MiB', 'MB/s', 'memory added, MiB', 'longest stall, ms'],
      rows,
    );
  },
};
