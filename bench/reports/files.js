import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blake3 } from 'hash-wasm';
import { PART_SIZE } from '../contenders/files.js';
import {
  againstTarget,
  expectSameOutput,
  fewer,
  median,
  megabytesPerSecond,
  ratioOf,
  rounded,
  table,
  target,
} from './figures.js';

const MIB = 2 ** 20;
const [BLAKE3, KT128] = ['`hashFile(blake3)`', '`hashFile(kt128)`'];
const [NATIVE, LOOP] = ['SHA-256: node:crypto', 'our KT128 in a loop'];

/** Ours, the peer, and the ratio that we aim for. */
const LARGE_FILE = {
  'Node 24': [
    [BLAKE3, NATIVE, 2.5],
    [KT128, NATIVE, 1.7],
    ['`hashStream(kt128, createReadStream(path))`', LOOP, 1],
  ],
  Chromium: [
    [BLAKE3, 'BLAKE3: hash-wasm', 3.5],
    ['`hashParts([md5])`', 'MD5: hash-wasm', 1.7],
  ],
};

async function inNewFolder(use) {
  const folder = mkdtempSync(join(tmpdir(), 'hashlanes-bench-'));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const fileReports = {
  async files({ inEach, rounds }) {
    const length = 256 * MIB;
    const rows = await inNewFolder(async (folder) => {
      const [path, bytes] = [join(folder, 'random'), randomBytes(length)];
      // Flushed, so that the system does not write it out during the timing.
      writeFileSync(path, bytes, { flush: true });
      const expected = { output: await blake3(bytes) };
      return inEach(Object.keys(LARGE_FILE), async (run, engine) => {
        const names = [...new Set(LARGE_FILE[engine].flatMap((row) => row.slice(0, 2)))];
        const results = await run('largeFile', { path, names, rounds: fewer(rounds) });
        expectSameOutput([results[BLAKE3], expected], BLAKE3);
        if (results[KT128]) expectSameOutput([results[KT128], results[LOOP]], KT128);
        return LARGE_FILE[engine].map(([name, peer, least]) => {
          const both = [results[name], results[peer]];
          if (peer !== NATIVE) expectSameOutput(both, name);
          return [
            engine,
            name,
            peer,
            ...both.map(({ times }) => rounded(megabytesPerSecond(length, median(times)))),
            againstTarget(ratioOf(...both), least),
            target(least),
          ];
        });
      });
    });
    return [
      '## Files',
      `The file has ${length / MIB} MiB of random bytes, and is in the system's cache. Peers read it with \`for await\`, from \`createReadStream\` or from the \`File\`'s \`stream()\`. Parts have ${PART_SIZE / MIB} MiB.`,
      table(['engine', 'ours', 'peer', 'ours, MB/s', 'peer, MB/s', 'ratio', 'target'], rows.flat()),
    ];
  },

  async small({ inEach, rounds }) {
    const [count, length] = [10_000, 4096];
    const names = ['`hashFile(sha256)`', NATIVE];
    const rows = [];
    await inNewFolder((folder) => {
      for (let i = 0; i < count; i++) writeFileSync(join(folder, `${i}`), randomBytes(length));
      return inEach(['Node 24'], async (run) => {
        for (const atOnce of [1, 16]) {
          const options = { folder, count, atOnce, names, rounds: fewer(fewer(rounds)) };
          const both = Object.values(await run('smallFiles', options));
          expectSameOutput(both, 'small files');
          rows.push([
            atOnce,
            ...both.map(({ times }) => rounded(median(times))),
            againstTarget(ratioOf(...both), 1),
            target(1),
          ]);
        }
      });
    });
    return [
      '## Small files',
      `This is SHA-256 of ${rounded(count)} cached files of ${rounded(length)} bytes in Node 24, beside \`node:crypto\` from \`createReadStream\`.`,
      table(['files at a time', '`hashFile`, ms', '`node:crypto`, ms', 'ratio', 'target'], rows),
    ];
  },
};
