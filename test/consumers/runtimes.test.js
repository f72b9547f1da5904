import { createHash, scryptSync } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { blake3 } from '@noble/hashes/blake3.js';
import { describe, expect, test } from 'vitest';
import { RUNTIME_NAMES, runtime } from '../../scripts/programs.js';
import { hex, pattern } from '../support/bytes.js';
import { scratchFile, scratchFolder } from '../support/files.js';
import { writeWorkerdConfig } from '../support/workerd.js';
import { ENTRIES, here, passing, run, startServer, tool } from './support.js';

/** Workers read a file of this size themselves, and its last part is short. */
const CONTENT = pattern(5 * 2 ** 20 + 1);
const PART_SIZE = 2 * 2 ** 20;

const digestOf = (algorithm, bytes) => createHash(algorithm).update(bytes).digest('hex');
const JOB_RESULTS = {
  blake3: hex(blake3(CONTENT)),
  several: [digestOf('md5', CONTENT), digestOf('sha256', CONTENT)],
  parts: [0, 1, 2].map((i) =>
    digestOf('sha256', CONTENT.subarray(i * PART_SIZE, (i + 1) * PART_SIZE)),
  ),
  scrypt: hex(scryptSync('pässword', 'salt', 32, { N: 4096, r: 8, p: 4 })),
  mode: 'threads',
};

describe.each(RUNTIME_NAMES)('%s', (name) => {
  const program = runtime(name);
  // Deno gets no permission at all.
  const start = async (...args) => JSON.parse(await run(program, args, here('apps/runtime')));

  test.each(['import.js', 'require.cjs', 'in-worker.js'])(
    '%s runs in the best mode',
    async (file) => {
      const flags = name === 'Deno' && file !== 'import.js' ? ['--allow-read'] : [];
      const mode = name === 'Bun' && file === 'in-worker.js' ? 'inline' : 'threads';
      expect(await start(...flags, file)).toMatchObject(passing(mode));
    },
  );

  test('import and require work in one process, as one library except in Deno', async () => {
    const flags = name === 'Deno' ? ['--allow-read'] : [];
    expect(await start(...flags, 'both.js')).toMatchObject([
      passing('threads'),
      passing('threads'),
      name !== 'Deno',
    ]);
  });

  test('files, their parts and scrypt are hashed on threads', async () => {
    const flags = name === 'Deno' ? ['--allow-read'] : [];
    const args = ['jobs.js', scratchFile(CONTENT), String(PART_SIZE)];
    expect(await start(...flags, ...args)).toEqual(JOB_RESULTS);
  });

  test('every entry has the same exports by import and by require', async () => {
    const flags = { Deno: ['--allow-read'], Bun: [] }[name] ?? ['--no-experimental-require-module'];
    const specifiers = ENTRIES.map(({ specifier }) => specifier);
    const { imported, required } = await start(...flags, 'entries.js', ...specifiers);
    expect(imported).toEqual(specifiers.map(() => expect.arrayContaining([expect.any(String)])));
    expect(required).toEqual(imported);
  });

  test('pipes, with or without a writer, hold up no file; and a handle is left as it was', async () => {
    const flags = name === 'Deno' ? ['--allow-all'] : [];
    const folder = scratchFolder();
    const file = scratchFile(CONTENT);
    for (const pipe of ['a', 'b']) await run('mkfifo', [pipe], folder);
    const digests = await start(...flags, 'pipes.js', file, join(folder, 'a'), join(folder, 'b'));
    expect(digests).toEqual(
      [CONTENT, CONTENT, 'text', 'text'].map((bytes) => digestOf('md5', bytes)),
    );
    expect(readFileSync(file).equals(CONTENT)).toBe(true);
  });

  if (name === 'Deno') {
    test('on a terminal, it asks for no permission', async () => {
      const output = await run(
        'script',
        ['-qec', `${program} import.js`, '/dev/null'],
        here('apps/runtime'),
      );
      expect(output).not.toContain('Deno requests');
      expect(JSON.parse(output)).toMatchObject(passing('threads'));
    });
  }

  if (!name.startsWith('Node')) return;

  test.each(['--data=1024000000', '--as=16384000000'])(
    'under the limit %s, all works',
    async (limit) => {
      const output = await run('prlimit', [limit, program, 'import.js'], here('apps/runtime'));
      const { mode, ...results } = JSON.parse(output);
      expect({ mode, ...results }).toMatchObject(passing(mode));
    },
  );

  test('where require cannot load an ES module, they are two that both work', async () => {
    expect(await start('--no-experimental-require-module', 'both.js')).toMatchObject([
      passing('threads'),
      passing('threads'),
      false,
    ]);
  });

  test('under --input-type=module -e', async () => {
    const source = readFileSync(here('apps/runtime/import.js'), 'utf8');
    expect(await start('--input-type=module', '-e', source)).toMatchObject(passing('threads'));
  });

  test('with workers denied, jobs run inline', async () => {
    const flag = name === 'Node 20' ? '--experimental-permission' : '--permission';
    expect(await start(flag, '--allow-fs-read=*', 'import.js')).toMatchObject({
      ...passing('inline'),
      reason: expect.stringContaining('a worker could not start'),
    });
  });
});

test.each([
  ['threads', []],
  [
    'inline',
    [
      '--moduleNameMapper={"^hashlanes$":"<rootDir>/../../node_modules/hashlanes/dist/web/index.cjs"}',
    ],
  ],
])(
  "Jest with jsdom needs no set-up file: mode %s, for Node's build or the web's",
  async (mode, flags) => {
    const args = [
      '--env=jsdom',
      '--testRegex=spec\\.cjs$',
      '--rootDir=apps/jest',
      '--json',
      ...flags,
    ];
    const report = await run(tool('jest'), [...args, `--globals={"MODE":"${mode}"}`]);
    expect(JSON.parse(report)).toMatchObject({ success: true, numPassedTests: 12 });
  },
);

test('workerd runs what Wrangler bundles, also for requests that overlap', async (context) => {
  const folder = scratchFolder();
  // Before this date, workerd compiles no bytes at all, not even at start-up.
  const date = '2025-01-01';
  const settings = ['--name=check', `--compatibility-date=${date}`, `--outdir=${folder}`];
  await run(
    runtime('Node 24'),
    [tool('wrangler'), 'deploy', '--dry-run', ...settings, 'worker.js'],
    here('apps/workerd'),
  );

  const kernels = readdirSync(folder).filter((file) => file.endsWith('.wasm'));
  writeWorkerdConfig(folder, ['worker.js', ...kernels], date);
  const { default: workerd } = createRequire(import.meta.url)('workerd');
  const url = await startServer(
    context,
    workerd,
    (port) => ['serve', 'config.capnp', `--socket-addr=http=127.0.0.1:${port}`],
    folder,
  );

  const ask = async (options) => (await fetch(url, options)).json();
  const abandoned = ask({ signal: AbortSignal.timeout(20) }).catch(() => {});
  const expected = { ...passing('inline'), simd: true, reason: expect.stringContaining('workerd') };
  expect(await Promise.all([ask(), ask(), ask()])).toMatchObject([expected, expected, expected]);
  await abandoned;
});
