import { createHash, randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blake3 } from 'hash-wasm';
import { PART_SIZE } from '../contenders/files.js';
import {
  expectSameOutput,
  fewer,
  median,
  megabytesPerSecond,
  ratioOf,
  rounded,
  table,
  times,
} from './figures.js';

const MIB = 2 ** 20;
const [BLAKE3, KT128] = ['`hashFile(blake3)`', '`hashFile(kt128)`'];
const [NATIVE, LOOP] = ['SHA-256: node:crypto', 'our KT128 in a loop'];

const SHA256_PARTS = '`hashParts([sha256])`';

/** Ours, the route that it takes, and the peer. */
const LARGE_FILE = {
  'Node 24': [
    [BLAKE3, 'kernel', NATIVE],
    [KT128, 'kernel', NATIVE],
    ['`hashFile(sha256)`', 'platform', NATIVE],
    ['`hashFile(sha256.create())`', 'kernel', NATIVE],
    ['`hashFile([md5, sha256])`', 'kernel and platform', 'MD5 and SHA-256: node:crypto'],
    [SHA256_PARTS, 'platform', NATIVE],
    ['`hashStream(sha256, createReadStream(path))`', 'platform', NATIVE],
    ['`hashStream(kt128, createReadStream(path))`', 'kernel', LOOP],
  ],
  Chromium: [
    [BLAKE3, 'kernel', 'BLAKE3: hash-wasm'],
    ['`hashParts([md5])`', 'kernel', 'MD5: hash-wasm'],
  ],
};

/** Each part's SHA-256, back to back. */
function digestsOfParts(bytes) {
  const starts = Array.from({ length: bytes.length / PART_SIZE }, (_, i) => i * PART_SIZE);
  return starts
    .map((at) =>
      createHash('sha256')
        .update(bytes.subarray(at, at + PART_SIZE))
        .digest('hex'),
    )
    .join('');
}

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
        const names = [...new Set(LARGE_FILE[engine].flatMap(([name, , peer]) => [name, peer]))];
        const results = await run('largeFile', { path, names, rounds: fewer(rounds) });
        expectSameOutput([results[BLAKE3], expected], BLAKE3);
        if (results[KT128]) expectSameOutput([results[KT128], results[LOOP]], KT128);
        return LARGE_FILE[engine].map(([name, route, peer]) => {
          const both = [results[name], results[peer]];
          if (name === SHA256_PARTS)
            expectSameOutput([both[0], { output: digestsOfParts(bytes) }], name);
          else if (peer !== NATIVE || name.includes('sha256')) expectSameOutput(both, name);
          return [
            engine,
            name,
            route,
            peer,
            ...both.map((one) => rounded(megabytesPerSecond(length, median(one.times)))),
            times(ratioOf(...both)),
          ];
        });
      });
    });
    return [
      '## Files',
      `The file has ${length / MIB} MiB of random bytes, and is in the system's cache. Peers read it with \`for await\`, from \`createReadStream\` or from the \`File\`'s \`stream()\`. Parts have ${PART_SIZE / MIB} MiB.`,
      table(['engine', 'ours', 'route', 'peer', 'ours, MB/s', 'peer, MB/s', 'ratio'], rows.flat()),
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
            ...both.map((one) => rounded(median(one.times))),
            times(ratioOf(...both)),
          ]);
        }
      });
    });
    return [
      '## Small files',
      `This is SHA-256 of ${rounded(count)} cached files of ${rounded(length)} bytes in Node 24, by the platform's hash, beside \`node:crypto\` from \`createReadStream\`.`,
      table(['files at a time', '`hashFile`, ms', '`node:crypto`, ms', 'ratio'], rows),
    ];
  },
};
