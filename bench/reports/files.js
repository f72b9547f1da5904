import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blake3 } from 'hash-wasm';
import { COMMAND } from '../../test/support/node.js';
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

/** Short files are the commonest, as in real folders. */
function writeSmallFiles(folder) {
  for (let i = 0; i < 20_000; i++) {
    const share = ((i * 7919) % 20_000) / 20_000;
    mkdirSync(join(folder, `${i % 100}`), { recursive: true });
    writeFileSync(
      join(folder, `${i % 100}/${i}`),
      randomBytes(Math.round(100 + 15_900 * share ** 2.2)),
    );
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

  async folder({ inEach, rounds }) {
    const rowOf = (engine, ours, peer, results) => {
      const both = [results.ours, results.peer];
      expectSameOutput(both, ours);
      return [
        engine,
        ours,
        peer,
        ...both.map((one) => rounded(median(one.times))),
        times(ratioOf(...both)),
      ];
    };
    const [rows, notes] = [[], []];
    await inNewFolder(async (scratch) => {
      const [folder, path] = [join(scratch, 'small'), join(scratch, 'large')];
      writeSmallFiles(folder);
      writeFileSync(path, randomBytes(256 * MIB));
      const picked = Array.from({ length: 2000 }, (_, i) => join(scratch, `${i}`));
      for (const file of picked) writeFileSync(file, randomBytes(100_000));
      execFileSync('sync');

      await inEach(['Node 24', 'Chromium', 'Firefox'], async (run, engine) => {
        if (engine !== 'Node 24') {
          const results = await run('pickedFolder', { path: picked, rounds });
          rows.push(rowOf(engine, '`hashFiles(blake3)`', 'hash-wasm, 16 files at a time', results));
          const { stallMs, abortMs } = await run('callForEachFile', { path: picked });
          notes.push(
            `In ${engine}, a call of \`hashFile\` for each file at once holds up timers for at most ${rounded(stallMs)} ms, and aborting them all for ${rounded(abortMs)} ms.`,
          );
          return;
        }
        const warm = await run('folderOfFiles', { folder, rounds });
        rows.push(
          rowOf(engine, '`hashFiles(sha256)`', 'A loop of `readFileSync` and `crypto.hash`', warm),
        );
        const whole = await run('folderByCommand', { folder, command: COMMAND, rounds });
        rows.push(
          rowOf(
            engine,
            '`hashlanes sum -r`, as a whole process',
            '`find` and `xargs sha256sum`',
            whole,
          ),
        );
        const waits = await run('loginsBesideFiles', { folder, path, rounds: 10 * rounds });
        const [during, beside] = [waits.folder, waits.file].map(
          (all) => `${rounded(median(all))} ms (at most ${rounded(Math.max(...all))})`,
        );
        const [once, tenTimes] = [
          await run('memoryOfFolder', { folder, repeats: 1 }),
          await run('memoryOfFolder', { folder, repeats: 10 }),
        ];
        notes.push(
          `In Node, a login waits ${during} for a worker during the folder, and ${beside} during BLAKE3 of a large file. The process peaks at ${rounded(once)} MiB, and at ${rounded(tenTimes)} MiB with ten times the files.`,
        );
      });
    });
    return [
      '## Many files',
      'Node hashes 20,000 cached files of 100 bytes to 16 kB, about 100 MB in all. A page hashes 2,000 picked files of 100 kB.',
      table(['engine', 'ours', 'peer', 'ours, ms', 'peer, ms', 'ratio'], rows),
      notes.join(' '),
    ];
  },
};
