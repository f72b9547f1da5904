// The names that the build shortens must be the library's own.
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PRIVATE_NAMES } from '../scripts/private-names.js';
import { root } from './support/node.js';

/** What TypeScript says about a copy of the source with these names changed, outside of strings. */
function errorsAfterRenaming(names) {
  const folder = mkdtempSync(join(tmpdir(), 'hashlanes-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const path of ['src/ts', 'tsconfig.json', 'package.json'])
    cpSync(join(root, path), join(folder, path), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));

  const pattern = new RegExp(
    `declare module|//.*|(?<!(?:Pick|Omit|Record)<[^>]*|Name in [^\\]]*)'[^'\\n]*'|/\\*[^]*?\\*/|\\b(${names.join('|')})\\b`,
    'g',
  );
  const source = join(folder, 'src/ts');
  for (const file of readdirSync(source, { recursive: true }).filter((path) =>
    path.endsWith('.ts'),
  )) {
    const text = readFileSync(join(source, file), 'utf8');
    writeFileSync(
      join(source, file),
      text.replace(pattern, (match, name) => (name ? `${name}_` : match)),
    );
  }
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  return spawnSync(process.execPath, [tsc, '--noEmit'], { cwd: folder, encoding: 'utf8' }).stdout;
}

test('none belongs to the platform, or is used as a string', () => {
  expect(errorsAfterRenaming(PRIVATE_NAMES)).toBe('');
  expect(errorsAfterRenaming(['subarray'])).toContain("'subarray_' does not exist");
  expect(errorsAfterRenaming(['maxWork'])).toContain('maxWork');
});

test('none is a member of a public type, or an export of a kernel', () => {
  const api = readFileSync(join(root, 'test/fixtures/public-api.txt'), 'utf8');
  const members = [...api.matchAll(/(?<![(,] ?)\b(\w+)\??[:(]/g)].map(([, name]) => name);
  const exported = readdirSync(join(root, 'wasm'))
    .filter((file) => file.endsWith('.scalar.wasm') && !file.includes('wide'))
    .flatMap((file) =>
      WebAssembly.Module.exports(new WebAssembly.Module(readFileSync(join(root, 'wasm', file)))),
    )
    .map(({ name }) => name);
  const taken = [...members, ...exported];
  expect(taken).toEqual(
    expect.arrayContaining(['outputLength', 'digest', 'running', 'leaf', 'wipe']),
  );
  expect(PRIVATE_NAMES.filter((name) => taken.includes(name))).toEqual([]);
});
