import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RUNTIME_NAMES, runtime } from '../../scripts/programs.js';
import { here, passing, run, scratch, startServer, tool } from './support.js';

describe.each(RUNTIME_NAMES)('%s', (name) => {
  const program = runtime(name);
  // Deno gets no permission at all.
  const start = async (...args) => JSON.parse(await run(program, args, here('apps/runtime')));

  test.each(['import.js', 'require.cjs', 'in-worker.js'])('%s runs on threads', async (file) => {
    const flags = name === 'Deno' && file !== 'import.js' ? ['--allow-read'] : [];
    expect(await start(...flags, file)).toMatchObject(passing('threads'));
  });

  test('import and require work in one process, as one library except in Deno', async () => {
    const flags = name === 'Deno' ? ['--allow-read'] : [];
    expect(await start(...flags, 'both.js')).toMatchObject([
      passing('threads'),
      passing('threads'),
      name !== 'Deno',
    ]);
  });

  if (!name.startsWith('Node')) return;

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
    expect(JSON.parse(report)).toMatchObject({ success: true, numPassedTests: 8 });
  },
);

test('workerd runs what Wrangler bundles, also for requests that overlap', async (context) => {
  const folder = scratch(context);
  // Before this date, workerd compiles no bytes at all, not even at start-up.
  const date = '2025-01-01';
  const settings = ['--name=check', `--compatibility-date=${date}`, `--outdir=${folder}`];
  await run(
    runtime('Node 24'),
    [tool('wrangler'), 'deploy', '--dry-run', ...settings, 'worker.js'],
    here('apps/workerd'),
  );

  const modules = readdirSync(folder)
    .filter((file) => file.endsWith('.wasm'))
    .map((file) => `(name = "${file}", wasm = embed "${file}")`);
  writeFileSync(
    join(folder, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (
        modules = [(name = "worker.js", esModule = embed "worker.js"), ${modules}],
        compatibilityDate = "${date}"))],
      sockets = [(name = "http", http = (), service = "main")]);`,
  );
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
