// What has been released keeps working. A change to fixtures/public-api.txt may only add to it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PUBLIC_ENTRIES } from '../scripts/declarations.js';
import { root } from './support/node.js';

const DECLARATION = /^(?:declare )?(?:function|const|class|interface|type) (\w+)/;

/** An entry's declarations by their names, and the names that it exports. */
async function read(entry) {
  const text = readFileSync(join(root, `dist/types/esm/${entry}.d.ts`), 'utf8');
  const statements = text.split(/^(?=\/\*\*|[a-z])/m);
  const [declarations, exported] = [new Map(), new Map()];
  for (const [i, statement] of statements.entries()) {
    const [, list] = /^export (?:type )?\{(.*)\}/s.exec(statement) ?? [];
    for (const [, local, name] of list?.matchAll(/(\w+)(?: as (\w+))?/g) ?? [])
      exported.set(name ?? local, local);
    const [, name] = DECLARATION.exec(statement) ?? [];
    if (!name) continue;
    const code = statement.replace(/ *\/\*\*.*?\*\/\n/gs, '').replace(/^declare /, '');
    // An overload adds to the first declaration, which has the comment.
    const first = { code: [], isDocumented: statements[i - 1]?.startsWith('/**') };
    declarations.set(name, declarations.get(name) ?? first);
    declarations.get(name).code.push(code.trim());
  }
  const values = Object.keys(await import(entry === 'index' ? 'hashlanes' : `hashlanes/${entry}`));
  return { entry, declarations, exported, values };
}

const ENTRIES = await Promise.all(PUBLIC_ENTRIES.map(read));

test('the exports and their types are the released ones', async () => {
  const lists = ENTRIES.map(({ entry, exported, values }) => {
    const names = [...exported.keys()].sort();
    expect(names).toEqual(expect.arrayContaining(values));
    const kindOf = (name) => (values.includes(name) ? 'value' : 'type');
    return names.map((name) => `${entry}: ${kindOf(name)} ${name}`).join('\n');
  });
  const declarations = ENTRIES.flatMap((entry) => [...entry.declarations])
    .sort(([a], [b]) => (a < b ? -1 : Number(a > b)))
    .map(([, { code }]) => code.join('\n'));
  const text = [...lists, [...new Set(declarations)].join('\n')].join('\n\n');
  await expect(`${text}\n`).toMatchFileSnapshot('fixtures/public-api.txt');
});

describe.each(ENTRIES)('$entry', ({ declarations, exported }) => {
  const locals = [...exported.values()];

  test('exports everything that it declares, so that a user’s declarations can name it', () => {
    expect([...declarations.keys()].filter((name) => !locals.includes(name))).toEqual([]);
  });

  test('has a doc comment on every export', () => {
    expect(locals.filter((name) => !declarations.get(name).isDocumented)).toEqual([]);
  });
});
