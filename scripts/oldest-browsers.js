// Fails if the build for the web uses syntax, a built-in or a WebAssembly feature that one of the oldest
// supported browsers lacks. The versions come from MDN's compatibility data.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import ts from '@typescript/typescript6';
import { transform } from 'esbuild';
import { root } from './run.js';

const data = createRequire(import.meta.url)('@mdn/browser-compat-data');

/** docs/reference/platforms.md states these. */
const OLDEST = { chrome: '100', firefox: '104', safari: '15.4' };

/** What scripts/wasm/build.js lets every build use, besides mutable globals, which are older. */
const WASM_FEATURES = [
  'bulk-memory-operations',
  'sign-extension-operations',
  'non-trapping-float-to-int-conversions',
];

/** The source looks for each of these before it uses it. */
const OPTIONAL = new Set([
  'AbortSignal.any',
  'ReadableStreamBYOBReader.read',
  'ReadableStreamBYOBReader.cancel',
]);

function lacking({ support }) {
  return Object.keys(OLDEST).filter((browser) => {
    const plain = [support[browser]]
      .flat()
      .filter((one) => !one.flags && !one.prefix && !one.alternative_name);
    const versions = plain.map(({ version_added }) =>
      Number.parseFloat(`${version_added}`.replace('≤', '')),
    );
    return !versions.some((version) => version <= Number(OLDEST[browser]));
  });
}

/** The entry for a global such as `structuredClone`, or for a member such as `Array.findLast`. */
function entryOf(owner, name) {
  const { api, webassembly, javascript } = data;
  const roots = [javascript.builtins, api, webassembly.api];
  const type = owner?.replace(/^Readonly|Constructor$/g, '').replace(/^\w+\d+Array$/, 'TypedArray');
  const entries = roots.map((all) =>
    type ? (all[type]?.[name] ?? all[type]?.[`${name}_static`]) : all[name],
  );
  return entries.find(Boolean)?.__compat;
}

/** Each use of something that TypeScript's own libraries declare. */
function* builtInsUsed() {
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const program = ts.createProgram(fileNames, options);
  const checker = program.getTypeChecker();
  const isBuiltIn = (declaration) =>
    program.isSourceFileDefaultLibrary(declaration.getSourceFile());

  function* usesIn(node) {
    if (ts.isTypeNode(node)) return;
    const declaration =
      ts.isIdentifier(node) && checker.getSymbolAtLocation(node)?.declarations?.find(isBuiltIn);
    if (declaration) {
      const isMember = ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
      const { parent } = declaration;
      // A static member is declared in the type of a variable, and a mixin's under the mixin's name.
      const owners = isMember
        ? [
            (parent.name ?? parent.parent?.name)?.text,
            checker.getTypeAtLocation(node.parent.expression).getNonNullableType().symbol?.name,
          ]
        : [];
      const owner = owners.find((one) => one && entryOf(one, node.text));
      const entry = entryOf(owner, node.text);
      if (entry && (owner || !isMember || /globalThis/.test(node.parent.expression.getText())))
        yield { name: owner ? `${owner}.${node.text}` : node.text, entry };
    }
    for (const child of node.getChildren()) yield* usesIn(child);
  }
  for (const file of fileNames.filter((name) => !/\/cli\/|\/platform\/node/.test(name)))
    for (const use of usesIn(program.getSourceFile(file)))
      yield { ...use, file: relative(root, file) };
}

const faults = new Set();
const unused = new Set(OPTIONAL);
for (const { name, entry, file } of builtInsUsed()) {
  if (lacking(entry).length === 0) continue;
  if (OPTIONAL.has(name)) unused.delete(name);
  else faults.add(`${file} uses ${name}, which ${lacking(entry).join(' and ')} cannot run`);
}
// This also shows that the search still finds what is too new.
for (const name of unused) faults.add(`${name} is listed as optional, but was not found`);

for (const feature of WASM_FEATURES)
  for (const browser of lacking(data.webassembly[feature].__compat))
    faults.add(`${browser} lacks ${feature}`);

const target = Object.entries(OLDEST).map((pair) => pair.join(''));
// esbuild counts these as supported only with the newest Unicode. The properties in use are old ones.
const supported = { 'regexp-unicode-property-escapes': true };
const scripts = readdirSync(join(root, 'dist'), { recursive: true }).filter((file) =>
  /^(web|standalone|worker)\b.*\.js$/.test(file),
);
for (const file of scripts) {
  const text = readFileSync(join(root, 'dist', file), 'utf8');
  const [asItIs, lowered] = [await transform(text), await transform(text, { target, supported })];
  if (asItIs.code !== lowered.code) faults.add(`dist/${file} has syntax that is too new`);
}

console.log(
  [...faults].join('\n') || `The build for the web needs nothing beyond ${target.join(', ')}.`,
);
if (faults.size > 0) process.exitCode = 1;
