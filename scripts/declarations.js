// Writes dist/types: for each entry, one file with its public declarations and no others.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import { root, run } from './run.js';

export const PUBLIC_ENTRIES = [
  'index',
  'research',
  'formats',
  'compat/argon2',
  'compat/bcrypt',
  'compat/noble',
];

export async function writeDeclarations() {
  const all = mkdtempSync(join(tmpdir(), 'hashlanes-types-'));
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  run(process.execPath, [tsc, '--declaration', '--emitDeclarationOnly', '--outDir', all]);

  // Entries share no chunk, since a type in one would have no name that a user's declarations could give.
  for (const entry of PUBLIC_ENTRIES) {
    const bundle = await rollup({ input: join(all, `${entry}.d.ts`), plugins: [dts()] });
    // Twice, because TypeScript takes the module format of declarations from their folder.
    for (const format of ['esm', 'cjs'])
      await bundle.write({ file: join(root, 'dist/types', format, `${entry}.d.ts`) });
  }
  writeFileSync(join(root, 'dist/types/cjs/package.json'), '{ "type": "commonjs" }\n');
  rmSync(all, { recursive: true });
}
