// Has spin explore every interleaving of schedule.pml, for several shapes of job.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { root } from '../support/node.js';

async function verify(definitions) {
  const cwd = mkdtempSync(join(tmpdir(), 'hashlanes-spin-'));
  const run = (program, args) => promisify(execFile)(program, args, { cwd });
  try {
    const flags = Object.entries(definitions).map(([name, value]) => `-D${name}=${value}`);
    cpSync(join(root, 'test/native/schedule.pml'), join(cwd, 'schedule.pml'));
    await run('spin', [...flags, '-a', 'schedule.pml']);
    await run('clang', ['-O2', '-w', '-DSAFETY', 'pan.c', '-o', 'pan']);
    return (await run('./pan', ['-m1000000', '-w26'])).stdout;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

test.concurrent.each([
  { THREADS: 2, ROUNDS: 3, LANES: 3, PIECES: 2 },
  { THREADS: 3, ROUNDS: 2, LANES: 3, PIECES: 1 },
  { THREADS: 3, ROUNDS: 2, LANES: 2, PIECES: 2 },
])(
  'no deadlock, no read of an unfinished slice, and no write by a late helper: %o',
  async (shape) => {
    const report = await verify(shape);
    expect(report).toContain('errors: 0');
    expect(report).not.toMatch(/max search depth too small|not completed|out of memory/);
    console.log(/\S+ states, stored/.exec(report)[0]);
  },
);

test.concurrent.each([
  ['FAULT_NO_BARRIER', 'assertion violated'],
  ['FAULT_CLAIM_FIRST', 'assertion violated'],
  ['FAULT_KEEP_SLOT', 'invalid end state'],
  ['FAULT_VISIT_UNSEEN', 'assertion violated'],
  ['FAULT_LOOK_FIRST', 'assertion violated'],
  ['FAULT_LEAVE_OPEN', 'assertion violated'],
])('the planted %s is found', async (fault, finding) => {
  const report = await verify({ THREADS: 3, ROUNDS: 2, LANES: 2, PIECES: 1, [fault]: 1 });
  expect(report).toContain(`pan:1: ${finding}`);
});
