// The package as users get it: packed, and installed in a project of their own.
import { execSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packWasm } from '../scripts/pack-wasm.js';
import { root, runNode } from './support/node.js';

const project = mkdtempSync(join(tmpdir(), 'hashlanes-user-'));
const write = (name, text) => writeFileSync(join(project, name), text);
const node = (...args) => runNode(args, { cwd: project });

beforeAll(() => {
  // From a copy of the manifest without `prepack`, which would rebuild dist/ under the other tests.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  cpSync(join(root, 'dist'), join(project, 'source/dist'), { recursive: true });
  write('source/package.json', JSON.stringify(manifest));
  write('package.json', '{}');
  execSync('npm pack ./source --silent', { cwd: project });
  execSync(`npm install --offline --silent ./hashlanes-${manifest.version}.tgz`, { cwd: project });
});
afterAll(() => rmSync(project, { recursive: true }));

const USE = `h.configure({ threads: 2 });
  h.hashPassword('pw', h.presets.owasp)
    .then((stored) => h.verifyPassword(stored, 'pw'))
    .then(async (ok) => console.log(ok, (await h.runtimeInfo()).mode));`;

test.each([
  ['use.mjs', `import * as h from 'hashlanes';`],
  ['use.cjs', `const h = require('hashlanes');`],
])('%s runs on threads', async (file, head) => {
  write(file, head + USE);
  expect(await node(file)).toBe('true threads');
});

test.each(['import', 'require'])('by %s, both entries are one library', async (how) => {
  const source = `(async () => {
    const [h, { m14 }] = [await ${how}('hashlanes'), await ${how}('hashlanes/research')];
    try { m14.restore(await h.hashStream(m14, '')); } catch (error) { console.log(error instanceof h.HashlanesError); }
  })()`;
  expect(await node('-e', source)).toBe('true');
});

test('the types hold for import and require, without those of Node', async () => {
  const source = `
    import { type Argon2Options, argon2id, configure, hashPassword, presets } from 'hashlanes';
    import { hashStream, hmac, kmac128, kt128, sha256 } from 'hashlanes';
    import { m14 } from 'hashlanes/research';
    const options: Argon2Options = { ...presets.owasp, signal: undefined };
    export const key = argon2id('pw', new ArrayBuffer(16), options).then((bytes) =>
      crypto.subtle.importKey('raw', bytes, 'AES-GCM', false, ['encrypt']));
    export const stored: Promise<string> = hashPassword('pw');
    configure({ createWorker: () => new Worker('/worker.js') });
    export const text: string = kt128.create({ customization: 'a' }).update('b').clone().digest('hex');
    export const more: Uint8Array = m14.create().update('b').squeeze(5);
    export const file = hashStream(kt128, new Blob([]), { outputLength: 8, onProgress: (fraction) => fraction });
    export const tags = [hmac(sha256, 'k', 'm'), kmac128('m', { key: 'k' }), hashStream(sha256, ['a']), hashStream(sha256, '', { signal: undefined })];
    // @ts-expect-error: a MAC needs its key.
    kmac128('m');
    // @ts-expect-error: SHA-256 has one length.
    sha256('m', { outputLength: 8 });
    // @ts-expect-error: the costs are required.
    argon2id('pw', 'saltsalt', { passes: 3 });`;
  write('typed.mts', source);
  write('typed.cts', source);
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  expect(
    await node(tsc, '--strict', '--noEmit', '--module', 'nodenext', 'typed.mts', 'typed.cts'),
  ).toBe('');
});

async function bundle(contents) {
  const stdin = { contents, resolveDir: project };
  const { outputFiles } = await build({
    stdin,
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    logLevel: 'silent',
  });
  return outputFiles[0].text;
}

test('importing does no work: a bundle that uses no export is empty', async () => {
  // Past the package's manifest, whose `sideEffects: false` would drop the import unseen.
  cpSync(join(root, 'dist/web'), join(project, 'bare'), { recursive: true });
  expect(await bundle(`import './bare/index.js'; import './bare/research.js'`)).toBe('');
});

test('a bundle of a sync call carries no pool, and one of the worker is not shaken away', async () => {
  expect(await bundle(`export { argon2id } from 'hashlanes'`)).toContain('postMessage');
  expect(await bundle(`export { argon2idSync } from 'hashlanes'`)).not.toContain('postMessage');
  expect(await bundle(`export { kt128 } from 'hashlanes'`)).not.toContain('postMessage');
  expect(await bundle(`import 'hashlanes/worker'`)).toContain('postMessage');
});

function embeddedText(file) {
  const bytes = readFileSync(join(root, 'wasm', file));
  return file.endsWith('.bin') ? bytes.toString('base64') : JSON.stringify(packWasm(bytes));
}

test("only a bundle that imports FSB carries FSB's table, and none carries another's kernel", async () => {
  const kernels = readdirSync(join(root, 'wasm'));
  async function carriedBy(contents) {
    const text = await bundle(contents);
    return kernels.filter((file) => text.includes(embeddedText(file)));
  }
  expect(await carriedBy(`export { fsb256 } from 'hashlanes/research'`)).toEqual([
    'fsb-pi.bin',
    'fsb256.scalar.wasm',
    'fsb256.simd.wasm',
  ]);
  expect(await carriedBy(`export { rfsb509Compress } from 'hashlanes/research'`)).toEqual([
    'rfsb509.scalar.wasm',
    'rfsb509.simd.wasm',
  ]);
  expect(await carriedBy(`export { blake256, skein512 } from 'hashlanes'`)).toEqual([
    'blake256.scalar.wasm',
    'blake256.simd.wasm',
    'skein512.scalar.wasm',
  ]);
  expect(
    (await carriedBy(`export * from 'hashlanes'`)).filter((file) => /fsb|arirang|r1/.test(file)),
  ).toEqual([]);
});
