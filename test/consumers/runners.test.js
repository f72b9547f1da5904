// Test runners and development servers, which load the package again and again and stub its adapters.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runtime } from '../../scripts/programs.js';
import { root } from '../support/node.js';
import { projectWith, run, startServer, tool } from './support.js';

const VITEST = join(root, 'node_modules/vitest/vitest.mjs');

/** A login at the default costs. It then adds the process's peak memory and its threads to usage.txt. */
const LOGIN = String.raw`
  if (!(await argon2.verify(await argon2.hash('pw'), 'pw'))) throw new Error('refused');
  const status = fs.readFileSync('/proc/self/status', 'utf8');
  fs.appendFileSync('usage.txt', ['VmHWM', 'Threads'].map((name) => status.match(name + ':\\s*(\\d+)')[1]) + '\n');`;
const REQUIRING = "const argon2 = require('hashlanes/compat/argon2'), fs = require('node:fs');";
const IMPORTING = "import argon2 from 'hashlanes/compat/argon2'; import fs from 'node:fs';";

function usageIn(folder) {
  const rows = readFileSync(join(folder, 'usage.txt'), 'utf8').split('\n').slice(0, -1);
  return rows
    .map((row) => row.split(','))
    .map(([kib, threads]) => ({ mib: kib / 1024, threads: +threads }));
}

/** One pool has at most eight workers, so threads that add up to more are those of earlier copies. */
function expectLevel(folder, count, maxMiB = 600) {
  const usage = usageIn(folder);
  expect(usage.length).toBeGreaterThanOrEqual(count);
  expect(usage.at(-1).threads).toBeLessThanOrEqual(usage[0].threads + 8);
  expect(usage.at(-1).mib).toBeLessThan(maxMiB);
}

const thirtyFiles = (suffix, text) =>
  Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`${i}.test.${suffix}`, text]));

describe('thirty test files keep one pool', () => {
  test.for(['Node 20', 'Node 24'])('in Jest, on %s', async (node, context) => {
    const folder = projectWith(
      context,
      thirtyFiles('js', `${REQUIRING} test('login', async () => { ${LOGIN} });`),
    );
    await run(runtime(node), [tool('jest'), '-i'], folder);
    expectLevel(folder, 30);
  });

  test.for(['threads', 'vmThreads'])("in Vitest's %s", async (pool, context) => {
    const folder = projectWith(context, {
      ...thirtyFiles('mjs', `${IMPORTING} test('login', async () => { ${LOGIN} });`),
      'vitest.config.mjs': 'export default {};',
    });
    await run(
      process.execPath,
      [VITEST, 'run', '--globals', '--maxWorkers=1', `--pool=${pool}`],
      folder,
    );
    expectLevel(folder, 30);
  });
});

test.for(['Node 20', 'Node 24'])('Jest finds no open handle, on %s', async (node, context) => {
  const folder = projectWith(context, {
    'one.test.js': "test('hash', () => require('hashlanes/compat/bcrypt').hash('a', 4));",
    'two.test.js': `${REQUIRING} test('login', async () => { ${LOGIN} });`,
  });
  for (const file of ['one', 'two']) {
    const script = `"$0" "$1" --detectOpenHandles ${file} 2>&1`;
    const output = await run('sh', ['-c', script, runtime(node), tool('jest')], folder);
    expect(output).toContain('1 passed');
    expect(output).not.toMatch(/open handle|torn down/);
  }
});

test("Mocha's watch mode keeps one pool", async (context) => {
  const folder = projectWith(context, {
    'usage.txt': '',
    'test/login.js': `${REQUIRING} it('login', async () => { ${LOGIN} });`,
  });
  const args = [tool('mocha'), '--watch', '--timeout=20000'];
  const mocha = spawn(process.execPath, args, { cwd: folder, stdio: ['pipe', 'ignore', 'ignore'] });
  context.onTestFinished(() => mocha.kill());
  for (let runs = 1; runs <= 12; runs++) {
    await expect
      .poll(() => usageIn(folder).length, { timeout: 30_000 })
      .toBeGreaterThanOrEqual(runs);
    appendFileSync(join(folder, 'test/login.js'), '\n');
  }
  expectLevel(folder, 12);
});

test("Next.js's hot reloads keep one pool", async (context) => {
  const routeOf = (version) =>
    `${IMPORTING} export async function GET() { ${LOGIN} return new Response('${version}'); }`;
  const folder = projectWith(context, { 'app/route.js': routeOf(0) });
  const argsFor = (port) => ['dev', '--webpack', '-H', '127.0.0.1', '-p', port];
  const url = await startServer(context, tool('next'), argsFor, folder);
  for (let version = 1; version <= 10; version++) {
    writeFileSync(join(folder, 'app/route.js'), routeOf(version));
    await expect
      .poll(async () => (await fetch(url)).text(), { timeout: 30_000 })
      .toBe(`${version}`);
  }
  expectLevel(folder, 10, Infinity); // The compiler's own memory would hide ours.
});

describe.each([
  ['bcrypt', 'compare'],
  ['argon2', 'verify'],
])('the adapter for %s can be stubbed, as the original can', (original, method) => {
  /** The same test for each, beside the application's code that it must reach. */
  const filesOf = (suffix, testOf) =>
    Object.fromEntries(
      [original, `hashlanes/compat/${original}`].flatMap((name, i) => [
        [
          `app${i}.cjs`,
          `const it = require('${name}'); exports.logIn = () => it.${method}('a', 'b');`,
        ],
        [
          `app${i}.mjs`,
          `import it from '${name}'; export const logIn = () => it.${method}('a', 'b');`,
        ],
        [`${i}.test.${suffix}`, testOf(name, `./app${i}`)],
      ]),
    );

  test('in Jest, by a spy and by an automatic mock', async (context) => {
    const folder = projectWith(
      context,
      filesOf(
        'js',
        (name, app) => `
      test.each([
        () => jest.spyOn(require('${name}'), '${method}'),
        () => { jest.resetModules().doMock('${name}'); return require('${name}').${method}; },
      ])('stub %#', async (stub) => {
        stub().mockResolvedValue('stubbed');
        expect(await require('${app}.cjs').logIn()).toBe('stubbed');
      });`,
      ),
    );
    const report = JSON.parse(await run(tool('jest'), ['-i', '--json'], folder));
    expect(report).toMatchObject({ success: true, numPassedTests: 4 });
  });

  test.for(['Node 20', 'Node 24'])('by sinon and node:test, on %s', async (node, context) => {
    const folder = projectWith(
      context,
      filesOf(
        'cjs',
        (name, app) => `
      const { mock } = require('node:test'), sinon = require('sinon'), it = require('${name}');
      const both = async () => [await require('${app}.cjs').logIn(), await (await import('${app}.mjs')).logIn()];
      (async () => {
        const stub = sinon.stub(it, '${method}').resolves('sinon');
        const first = await both();
        stub.restore();
        mock.method(it, '${method}', async () => 'node');
        console.log([...first, ...await both()].join());
      })();`,
      ),
    );
    for (const file of ['0.test.cjs', '1.test.cjs'])
      expect(await run(runtime(node), [file], folder)).toBe('sinon,sinon,node,node\n');
  });

  test('in Vitest', async (context) => {
    const folder = projectWith(context, {
      'vitest.config.mjs': 'export default {};',
      ...filesOf(
        'mjs',
        (name, app) => `
        import it from '${name}';
        import { logIn } from '${app}.mjs';
        test('stub', async () => {
          vi.spyOn(it, '${method}').mockResolvedValue('stubbed');
          expect(await logIn()).toBe('stubbed');
        });`,
      ),
    });
    expect(await run(process.execPath, [VITEST, 'run', '--globals'], folder)).toContain('2 passed');
  });
});
