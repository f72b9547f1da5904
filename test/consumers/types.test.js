// The declarations, as a Node project with no DOM and no `skipLibCheck` sees them.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.js';
import { root } from '../support/node.js';
import { ENTRIES, here, run } from './support.js';

const installed = here('node_modules/hashlanes');

const BCRYPT_PROGRAMS = ['bcrypt', 'bcryptjs'].map((name) =>
  readFileSync(here(`apps/types/${name}.ts`), 'utf8'),
);

/** The spread makes the compiler write out the type of every export. */
const SOURCES = [
  readFileSync(here('apps/types/library.ts'), 'utf8'),
  ...BCRYPT_PROGRAMS,
  ...BCRYPT_PROGRAMS.map((source) => source.replace(/'bcrypt(js)?'/, "'hashlanes/compat/bcrypt'")),
  ...ENTRIES.map(
    ({ specifier }) => `import * as entry from '${specifier}'; export const all = { ...entry };`,
  ),
];

test.each([
  ['7', 'nodenext', 'typescript/bin/tsc', ['mts', 'cts']],
  ['7', 'preserve', 'typescript/bin/tsc', ['ts']],
  ['6', 'nodenext', '@typescript/typescript6/bin/tsc6', ['mts', 'cts']],
])(
  'TypeScript %s, module %s, writes declarations that use every entry',
  async (_, module, tsc, extensions) => {
    const project = scratchFolder();
    // A copy, since the compiler judges by a file's real path whether its types can be named.
    for (const name of ['hashlanes', 'bcryptjs', '@types/bcrypt'])
      cpSync(here(`node_modules/${name}`), join(project, 'node_modules', name), {
        recursive: true,
      });
    for (const [i, source] of SOURCES.entries())
      for (const extension of extensions) writeFileSync(join(project, `${i}.${extension}`), source);
    const compilerOptions = {
      module,
      target: 'es2022',
      lib: ['es2022'],
      types: ['node'],
      typeRoots: [join(root, 'node_modules/@types')],
      strict: true,
      declaration: true,
      emitDeclarationOnly: true,
      outDir: 'out',
    };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
    expect(await run(process.execPath, [join(root, 'node_modules', tsc)], project)).toBe('');
  },
);

test.each(ENTRIES)('$specifier exports all that it declares', ({ name }) => {
  const text = readFileSync(join(installed, `dist/types/esm/${name}.d.ts`), 'utf8');
  const declared = text.match(/(?<=^(declare \w+|interface|type) )[\w$]+/gm);
  const exported = text.match(/^export .*/gm).flatMap((line) => line.match(/[\w$]+/g));
  expect(declared.filter((each) => !exported.includes(each))).toEqual([]);
});
