// The machine instructions that V8's optimised code executes in one call, in their order. Node runs
// under QEMU, which logs them.
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { RUNNER } from './workloads.js';

/** With a fixed seed and one thread, the code has the same addresses in every run. */
const V8_FLAGS = ['--random-seed=1', '--single-threaded', '--no-liftoff', '--print-wasm-code'];

/** Gives where each function lies, by V8's listing. */
async function emulate([qemu, ...node], run, qemuFlags = []) {
  const args = [...qemuFlags, ...node, ...V8_FLAGS, RUNNER, JSON.stringify(run)];
  const { stdout } = await promisify(execFile)(qemu, args, { maxBuffer: 2 ** 27 });
  const heads = stdout.matchAll(/^Instructions \(size = (\d+).*\n(0x[\da-f]+)/gm);
  return [...heads].map(([, size, start]) => ({ start: Number(start), size: Number(size) }));
}

const asFilter = (functions) => functions.map(({ start, size }) => `${start}+${size}`).join();

/** QEMU lists a run of instructions once, when it translates it. Gives each run's bytes by its address. */
function runsIn(log) {
  const runs = new Map();
  for (const [, lines, start] of log.matchAll(/^IN:.*\n((0x[\da-f]+):.*\n(?:0x.*\n)*)/gm)) {
    // ARM's instructions are listed as little-endian words, and x86's as bytes.
    const groups = [...lines.matchAll(/^\w+: +((?:(?:[\da-f]{2})+(?: |$))+)/gm)];
    const numbers = groups.flatMap(([, group]) => group.trim().split(' '));
    runs.set(
      Number(start),
      numbers.flatMap((number) => number.match(/../g).reverse()),
    );
  }
  return runs;
}

/** For each run of instructions that the workload's call enters, its bytes in hex. */
export async function trace(command, run) {
  const scratch = await mkdtemp(join(tmpdir(), 'hashlanes-'));
  try {
    const [functions, logFile] = [await emulate(command, run), join(scratch, 'log')];
    const logging = ['-d', 'in_asm,exec,nochain', '-dfilter', asFilter(functions), '-D', logFile];
    if (asFilter(await emulate(command, run, logging)) !== asFilter(functions))
      throw new Error('V8 moved its code between two runs.');

    const log = await readFile(logFile, 'utf8');
    const entered = [...log.matchAll(/^Trace .*\[[\da-f]+\/([\da-f]+)\//gm)].map(([, address]) =>
      parseInt(address, 16),
    );
    // The last instruction returns from the call, so the call began where that function does.
    const last = entered.at(-1);
    const { start } = functions.find(({ start, size }) => last >= start && last < start + size);
    const runs = runsIn(log);
    return entered.slice(entered.lastIndexOf(start)).map((address) => runs.get(address));
  } finally {
    await rm(scratch, { recursive: true });
  }
}
