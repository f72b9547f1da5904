// What has been released keeps working. A change to fixtures/public-api.txt may only add to it.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as production from 'hashlanes';
import * as research from 'hashlanes/research';
import { expect, test } from 'vitest';
import { root } from './support/node.js';

const DECLARATION = /^(?:export )?(?:declare )?(?:function|const|class|interface|type) (\w+)/;

/** A declaration file's statements, and the file from which each name in it is taken. */
function read(file) {
  const text = readFileSync(file, 'utf8');
  const statements = text.split(/^(?=\/\*\*|[a-z])/m);
  const [declarations, origins] = [new Map(), new Map()];
  for (const [i, statement] of statements.entries()) {
    const [, names, path] =
      /^(?:import|export) (?:type )?\{(.*)\} from '(.*)\.js'/s.exec(statement) ?? [];
    for (const name of names?.replaceAll('type ', '').match(/\w+/g) ?? [])
      origins.set(name, join(dirname(file), `${path}.d.ts`));
    const [, name] = DECLARATION.exec(statement) ?? [];
    const code = statement.replace(/ *\/\*\*.*?\*\/\n/gs, '').replace(/^(export )?(declare )?/, '');
    if (name)
      declarations.set(name, {
        code: code.trim(),
        isDocumented: statements[i - 1]?.startsWith('/**'),
      });
  }
  return { declarations, origins };
}

/** Adds a name's declaration to `found`, and those of all the types that it mentions. */
function collect(file, name, found) {
  const { declarations, origins } = read(file);
  if (origins.has(name)) return collect(origins.get(name), name, found);
  if (found.has(name) || !declarations.has(name)) return;
  const declaration = declarations.get(name);
  const imported = [...declaration.code.matchAll(/import\("(.*?)\.js"\)\.(\w+)/g)];
  found.set(name, { ...declaration, code: declaration.code.replace(/import\(".*?"\)\./g, '') });
  for (const [, path, type] of imported) collect(join(dirname(file), `${path}.d.ts`), type, found);
  for (const word of declaration.code.match(/\b[A-Z]\w+/g) ?? []) collect(file, word, found);
}

const ENTRIES = Object.entries({ index: production, research }).map(([entry, values]) => {
  const file = join(root, `dist/types/esm/${entry}.d.ts`);
  return {
    entry,
    file,
    values: Object.keys(values).sort(),
    names: [...read(file).origins.keys()].sort(),
  };
});
const found = new Map();
for (const { file, names } of ENTRIES) for (const name of names) collect(file, name, found);

test('the exports and their types are the released ones', async () => {
  const lists = ENTRIES.map(({ entry, values, names }) => {
    const kindOf = (name) => (values.includes(name) ? 'value' : 'type');
    expect(names).toEqual(expect.arrayContaining(values));
    return names.map((name) => `${entry}: ${kindOf(name)} ${name}`).join('\n');
  });
  const declarations = [...found.keys()].sort().map((name) => found.get(name).code);
  await expect(`${[...lists, declarations.join('\n')].join('\n\n')}\n`).toMatchFileSnapshot(
    'fixtures/public-api.txt',
  );
});

test('every export has a doc comment', () => {
  const undocumented = ENTRIES.flatMap(({ names }) => names).filter(
    (name) => !found.get(name).isDocumented,
  );
  expect(undocumented).toEqual([]);
});
