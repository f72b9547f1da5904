// The default thread count and memory budget, in processes that see other hardware.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratchFile } from '../support/files.js';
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

test('in a container, a job that cannot fit is refused before any memory is made', async () => {
  const source = `
    import { scryptFormats } from 'hashlanes/formats';
    process.constrainedMemory = () => 256 * 2 ** 20;
    const { Memory } = WebAssembly;
    WebAssembly.Memory = function () { process.exit(1); };
    h.configure({ threads: 0 });
    const tail = '$c29tZXNhbHQ$' + 'A'.repeat(43);
    const costs = (memoryKiB) => ({ memoryKiB, passes: 1, parallelism: 1 });
    const calls = [
      () => h.verifyPassword('$argon2id$v=19$m=2097152,t=1,p=4' + tail, 'pw'),
      () => h.createPasswords({ formats: scryptFormats }).verify('$scrypt$ln=20,r=8,p=1' + tail, 'pw'),
      () => h.hashPassword('pw', costs(250 * 1024)),
      () => h.warmUp(costs(2 ** 18)),
      async () => h.argon2idSync('pw', 'somesalt', costs(2 ** 18)),
      async () => h.scryptSync('pw', 'salt', { N: 2 ** 18, r: 8, p: 1 }),
    ];
    for (const call of calls) console.log(await call().catch(({ code }) => code));

    // Memory that is kept from one job to the next is not in the way.
    WebAssembly.Memory = Memory;
    h.configure({ threads: 1 });
    for (let i = 0; i < 2; i++) await h.hashPassword('pw', costs(120 * 1024));
    const { memoryKiB } = await h.calibrate({ targetMs: 10 ** 6, maxMemoryKiB: 2 ** 21 });
    console.log(memoryKiB < 2 ** 18 ? 'fits' : memoryKiB);`;
  expect((await runModule(source)).split('\n')).toEqual([
    ...Array(6).fill('OUT_OF_MEMORY'),
    'fits',
  ]);
});

test('a Sync call counts the memory that a running job has not touched yet', async () => {
  const source = `
    process.constrainedMemory = () => 256 * 2 ** 20;
    const costs = { memoryKiB: 140 * 1024, passes: 1, parallelism: 1 };
    const running = h.argon2id('pw', 'somesalt', costs);
    try { h.argon2idSync('pw', 'somesalt', costs); } catch ({ code }) { console.log(code); }
    console.log((await running).length);`;
  expect(await runModule(source)).toBe('OUT_OF_MEMORY\n32');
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

describeIf(hasPrlimit, 'prlimit is not on PATH', 'a limit with room for one memory', () => {
  test('lets logins, keys, hashes and files take turns with it', async () => {
    const source = `
      import * as h from 'hashlanes';
      const costs = { memoryKiB: 4096, passes: 1, parallelism: 2 };
      for (const hash of [h.sha256, h.blake3, h.md5]) {
        const stored = await h.hashPassword('pw', costs);
        const digest = hash(new Uint8Array(3e6));
        h.argon2idSync('pw', 'somesalt', { ...costs, memoryKiB: 8192 });
        const isSame = h.timingSafeEqual(await h.hashFile(hash, process.argv[1]), digest);
        console.log(isSame && (await h.verifyPassword(stored, 'pw')));
      }`;
    const args = ['--as=16384000000', process.execPath, '--input-type=module', '-e', source];
    expect(await runNode([...args, scratchFile(Buffer.alloc(3e6))], { program: 'prlimit' })).toBe(
      'true\ntrue\ntrue',
    );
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
