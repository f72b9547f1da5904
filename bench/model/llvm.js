// Cycles for a trace, by LLVM's models of processors.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { condaBin } from '../../scripts/programs.js';

export const LLVM = '22.1.2';

/** The largest share of a trace that a model may leave out, for want of timings. */
const MAX_SKIPPED = 0.01;

/** llvm-mca slows down on long input. Draining its pipeline after each piece adds under 1%. */
const PIECE_LENGTH = 20_000;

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

async function timePiece(triple, { cpu, correct }, instructions) {
  const args = [
    ...[`--mtriple=${triple}`, `--mcpu=${cpu}`, '--iterations=1', '--call-latency=1'],
    ...['--skip-unsupported-instructions=lack-sched', '--all-views=false', '--summary-view'],
  ];
  const { stdout } = await tool(
    'llvm-mca',
    args,
    instructions.map((line) => `${correct(line)}\n`).join(''),
  );
  const figure = (name) => Number(new RegExp(`^${name}: +(\\d+)`, 'm').exec(stdout)[1]);
  return { cycles: figure('Total Cycles'), timed: figure('Instructions') };
}

/** The trace is taken as one straight run: every branch is predicted, and every load hits the cache. */
export async function predictCycles(triple, processor, instructions) {
  let [cycles, skipped] = [0, instructions.length];
  for (let at = 0; at < instructions.length; at += PIECE_LENGTH) {
    const piece = await timePiece(triple, processor, instructions.slice(at, at + PIECE_LENGTH));
    cycles += piece.cycles;
    skipped -= piece.timed;
  }
  if (skipped <= MAX_SKIPPED * instructions.length) return cycles;
  throw new Error(
    `The model of ${processor.cpu} skips ${skipped} of ${instructions.length} instructions.`,
  );
}
