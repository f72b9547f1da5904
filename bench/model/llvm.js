// Cycles for a trace, by LLVM's models of processors.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { condaBin } from '../../scripts/programs.js';

export const LLVM = '22.1.2';

/** The largest share of a trace that a model may leave out, for want of timings. */
const MAX_SKIPPED = 0.01;

function tool(name, args, input) {
  const program = join(condaBin(`llvm-tools-${LLVM}`, [`llvm-tools=${LLVM}`]), name);
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      error ? reject(error) : resolve({ stdout, stderr }),
    );
    child.stdin.end(input);
  });
}

/** LLVM's name for this machine's processor. */
export async function hostCpu() {
  return /Host CPU: (\S+)/.exec((await tool('llvm-mca', ['--version'])).stdout)[1];
}

/** The instructions of a trace, a line each. */
export async function disassemble(triple, runs) {
  const input = runs.map((bytes) => bytes.map((byte) => `0x${byte}`).join(' ')).join('\n');
  const { stdout, stderr } = await tool('llvm-mc', ['--disassemble', `--triple=${triple}`], input);
  if (stderr) throw new Error(`llvm-mc could not read the trace: ${stderr.slice(0, 500)}`);
  return stdout.split('\n').filter((line) => /^\t[a-z]/.test(line));
}

/** The trace is taken as one straight run: every branch is predicted, and every load hits the cache. */
export async function predictCycles(triple, { cpu, correct }, instructions) {
  const args = [
    ...[`--mtriple=${triple}`, `--mcpu=${cpu}`, '--iterations=1', '--call-latency=1'],
    ...['--skip-unsupported-instructions=lack-sched', '--all-views=false', '--summary-view'],
  ];
  const { stdout } = await tool('llvm-mca', args, instructions.map(correct).join('\n'));
  const figure = (name) => Number(new RegExp(`^${name}: +(\\d+)`, 'm').exec(stdout)[1]);
  const skipped = instructions.length - figure('Instructions');
  if (skipped > MAX_SKIPPED * instructions.length)
    throw new Error(`The model of ${cpu} skips ${skipped} of ${instructions.length} instructions.`);
  return figure('Total Cycles');
}
