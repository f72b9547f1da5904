// Counts the instructions that V8's code for arm64 executes for a block of Argon2, in each build.
// It runs Node under QEMU, so these are counts and no times.
//
//   node bench/arm-instructions.js [module.wasm...]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { KERNELS } from '../scripts/kernels.js';
import { layoutOf } from '../scripts/layouts.js';
import { armNode } from '../scripts/programs.js';
import { root } from '../scripts/run.js';

const BLOCKS = 128;

/** Runs under emulation: a segment of Argon2id's second pass, on a shared memory that may grow. */
function fillSegment({ file, layout, blocks }) {
  const bytes = require('node:fs').readFileSync(file);
  bytes[bytes.indexOf('memory\x02') + 7] |= 2; // As src/ts/wasm/compile.ts does.
  const memory = new WebAssembly.Memory({ initial: 64, maximum: 65_536, shared: true });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } });
  const { state, window, work } = layout.job;
  const [lanes, passes, version, type, round] = [1, 2, 19, 2, 5];
  exports.__stack_pointer.value = layout.stacks + layout.stackBytes;
  new Uint32Array(memory.buffer, window).set([lanes, 4 * blocks, passes, version, type, 1, blocks]);
  exports.kdf_init(state, work, 32, window);
  exports.kdf_work(state, round, 0, 0, 0, 0);
}

/** Gives V8's listing of the code. With a fixed seed, that has the same addresses in every run. */
function emulate(file, qemuFlags = []) {
  const [qemu, ...node] = armNode();
  const settings = JSON.stringify({ file, layout: layoutOf(KERNELS.argon2), blocks: BLOCKS });
  const flags = ['--random-seed=1', '--no-liftoff', '--print-wasm-code'];
  const args = [...qemuFlags, ...node, ...flags, '--eval', `(${fillSegment})(${settings})`];
  return execFileSync(qemu, args, { encoding: 'utf8', maxBuffer: 2 ** 26 });
}

/** Where each function of a listing lies, in QEMU's notation. */
function rangesIn(listing) {
  const heads = listing.matchAll(/^Instructions \(size = (\d+).*\n(0x[\da-f]+)/gm);
  return [...heads].map(([, size, start]) => `${start}+${size}`);
}

/** QEMU lists a run of instructions when it translates it, and logs its address at every entry. */
function executedIn(log, range) {
  const [first, size] = range.split('+').map(Number);
  const lengths = new Map();
  for (const [, lines, start] of log.matchAll(/^IN:.*\n((0x[\da-f]+):.*\n(?:0x.*\n)*)/gm))
    if (start >= first && start < first + size)
      lengths.set(Number(start), lines.split('\n').length - 1);
  const entries = [...log.matchAll(/^Trace .*\[[\da-f]+\/([\da-f]+)\//gm)];
  return entries.reduce((sum, [, start]) => sum + (lengths.get(parseInt(start, 16)) ?? 0), 0);
}

const scratch = mkdtempSync(join(tmpdir(), 'hashlanes-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

const shipped = KERNELS.argon2.builds.map((build) => join(root, `wasm/argon2.${build}.wasm`));
for (const file of process.argv.length > 2 ? process.argv.slice(2) : shipped) {
  const [ranges, logFile] = [rangesIn(emulate(file)), join(scratch, 'log')];
  const again = emulate(file, [
    '-d',
    'in_asm,exec,nochain',
    '-dfilter',
    `${ranges}`,
    '-D',
    logFile,
  ]);
  if (`${rangesIn(again)}` !== `${ranges}`) throw new Error('V8 moved its code between two runs.');
  const log = readFileSync(logFile, 'utf8');
  const counts = ranges.map((range) => executedIn(log, range) / BLOCKS);
  const [all, most] = [counts.reduce((a, b) => a + b), Math.max(...counts)].map(Math.round);
  console.log(
    `${basename(file, '.wasm')}: ${all} instructions a block, ${most} of them in compress`,
  );
}
