// The default thread count and memory budget, in processes that see other hardware.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { root, runModule, runNode } from '../support/node.js';
import { ENDLESS } from '../support/setups.js';
import { describeIf } from '../support/vectors.js';

const GIB = 2 ** 30;

/** How many threads there are, and how many jobs of 256 MiB they start at once. */
async function defaultsOn({ cores, total, limit }) {
  const source = `
    import os from 'node:os';
    import { syncBuiltinESMExports } from 'node:module';
    Object.assign(os, { availableParallelism: () => ${cores}, totalmem: () => ${total} });
    process.constrainedMemory = () => ${limit};
    syncBuiltinESMExports();
    const { threads } = await h.runtimeInfo();
    const options = { ...${JSON.stringify(ENDLESS)}, memoryKiB: 2 ** 18 };
    for (let i = 0; i < 8; i++) h.argon2id('', 'saltsalt', options);
    console.log(JSON.stringify({ threads, running: (await h.runtimeInfo()).running }));
    process.exit();`;
  return JSON.parse(await runModule(source));
}

test.each([
  ['a large host', { cores: 128, total: 512 * GIB, limit: 2 ** 64 }, { threads: 8, running: 4 }],
  [
    'a container on it',
    { cores: 128, total: 512 * GIB, limit: 2 * GIB },
    { threads: 8, running: 2 },
  ],
  ['a small machine', { cores: 3, total: GIB, limit: 0 }, { threads: 3, running: 1 }],
  ['an older Node', { cores: 4, total: 3 * GIB, limit: undefined }, { threads: 4, running: 3 }],
])('the defaults suit %s', async (_, hardware, expected) => {
  expect(await defaultsOn(hardware)).toEqual(expected);
});

const hasPrlimit = !spawnSync('prlimit', ['-V']).error;
describeIf(hasPrlimit, 'prlimit is not on PATH', 'a limit on address space', () => {
  test.each([2, 3, 4])('of %i GiB leaves fewer workers, and the process alive', async (gib) => {
    const source = `
      import * as h from 'hashlanes';
      h.configure({ threads: 8 });
      const stored = await Promise.all(Array.from({ length: 8 }, () => h.hashPassword('pw', { memoryKiB: 4096 })));
      console.log(JSON.stringify({ isRight: await h.verifyPassword(stored[7], 'pw'), ...(await h.runtimeInfo()) }));`;
    const args = [
      `--as=${gib * GIB}`,
      process.execPath,
      '--disable-wasm-trap-handler',
      '--input-type=module',
      '-e',
      source,
    ];
    const { isRight, threads } = JSON.parse(await runNode(args, { program: 'prlimit' }));
    expect([isRight, threads < gib]).toEqual([true, true]);
  });
});

describeIf(!spawnSync('taskset', ['-V']).error, 'taskset is not on PATH', 'CPU affinity', () => {
  test('limits the threads', () => {
    const [, cpu] = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'));
    const source = `require('hashlanes').runtimeInfo().then(({ threads }) => console.log('threads', String(threads)))`;
    const args = ['-c', cpu, process.execPath, '-e', source];
    expect(execFileSync('taskset', args, { cwd: root, encoding: 'utf8' })).toBe('threads 1\n');
  });
});
