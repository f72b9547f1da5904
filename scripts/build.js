// Builds dist/ from src/ts and wasm/: the library for Node, the web and workerd, the worker files, the
// standalone files, the command and the type declarations.
import { createHash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { build, transform } from 'esbuild';
import { PUBLIC_ENTRIES, writeDeclarations } from './declarations.js';
import { kernelModules } from './kernel-modules.js';
import { packWasm } from './pack-wasm.js';
import { root } from './run.js';

const isForCoverage = process.argv.includes('--for-coverage');

const inDist = (path) => join(root, 'dist', path);
const writeJson = (path, value) => writeFileSync(inDist(path), `${JSON.stringify(value)}\n`);

/** The text that src/ts/wasm/packings/deflated.ts reads. */
const deflateWasm = (bytes, path) =>
  (/argon2\.(simd|arm64)/.test(path) ? bytes : deflateSync(bytes)).toString('base64');

const embedWasm = {
  name: 'embed wasm',
  setup: ({ onLoad, initialOptions: { platform } }) =>
    onLoad({ filter: /\.wasm$/ }, ({ path }) => ({
      contents: (platform === 'node' ? deflateWasm : packWasm)(readFileSync(path), path),
      loader: 'text',
    })),
};

const importWasm = {
  name: 'import wasm',
  setup: ({ onResolve }) =>
    onResolve({ filter: /\.wasm$/ }, ({ path, resolveDir }) => {
      cpSync(join(resolveDir, path), inDist(`workerd/${basename(path)}`));
      return { path: `./${basename(path)}`, external: true };
    }),
};

const baseOptions = (name) => ({
  absWorkingDir: root,
  bundle: true,
  platform: name === 'node' ? 'node' : 'browser',
  target: 'es2022',
  sourcemap: isForCoverage && name === 'node',
  loader: { '.bin': 'base64' },
  plugins: [kernelModules, name === 'workerd' ? importWasm : embedWasm],
  // In place of tsconfig.json, whose paths would win over these aliases.
  tsconfigRaw: { compilerOptions: { strict: true } },
  alias: {
    '#platform': `./src/ts/platform/${name}.ts`,
    '#packing': `./src/ts/wasm/packings/${name === 'node' ? 'deflated' : 'split'}.ts`,
    '#memory64-kernel': `./src/ts/algorithms/argon2/memory64-kernel${name === 'node' ? '' : '-on-demand'}.ts`,
  },
});

/** The package's entries, and one for the tests. */
const ENTRIES = [...PUBLIC_ENTRIES, 'testing'];
const sourceOf = (entry) => `./src/ts/${entry}.ts`;
const ADAPTERS = ['compat/argon2', 'compat/bcrypt'];
const WORKER_ENTRY = 'src/ts/worker/main.ts';

/**
 * Makes every entry reach the same modules, so that they share one chunk. With a chunk for each set of
 * entries, a program would load a dozen files.
 */
const oneChunk = {
  name: 'one chunk',
  setup({ onResolve, onLoad }) {
    function contentsOf(path) {
      if (path === 'shared') return `export * as index from '${sourceOf('index')}';`;
      const from = `from '${sourceOf(path)}';`;
      return `import 'entry:shared'; export * ${from}${ADAPTERS.includes(path) ? `export { default } ${from}` : ''}`;
    }
    onResolve({ filter: /^entry:/ }, ({ path }) => ({
      path: path.slice('entry:'.length),
      namespace: 'entry',
    }));
    onLoad({ filter: /./, namespace: 'entry' }, ({ path }) => ({
      contents: contentsOf(path),
      resolveDir: root,
    }));
  },
};

/** A hash of the code of every worker, by which the pool notices a file from another release. */
async function workerVersion() {
  const hash = createHash('sha256');
  for (const name of ['web', 'node']) {
    const options = { entryPoints: [WORKER_ENTRY], minify: true, sourcemap: false, write: false };
    hash.update((await build({ ...baseOptions(name), ...options })).outputFiles[0].contents);
  }
  return String(hash.digest().readUInt32LE());
}
const WORKER_VERSION = await workerVersion();

const optionsFor = (name) => ({ ...baseOptions(name), define: { WORKER_VERSION } });

/** The minified text of a built-in worker. */
async function workerText(name, format, entry = WORKER_ENTRY) {
  const options = { format, entryPoints: [entry], minify: true, sourcemap: false, write: false };
  return (await build({ ...optionsFor(name), ...options })).outputFiles[0].text;
}

/** Writes the worker's file, and returns the text of the same worker. */
async function buildWorker(name, format, file) {
  const outfile = inDist(`worker/${file}`);
  await build({ ...optionsFor(name), format, entryPoints: [WORKER_ENTRY], outfile });
  return workerText(name, format);
}

/** `require` gives the same plain object as a default import, so that tests can stub its methods. */
function writeAdapterForRequire(adapter) {
  mkdirSync(inDist(dirname(adapter)), { recursive: true });
  writeFileSync(
    inDist(`${adapter}.cjs`),
    `const adapter = require('#${adapter}').default;
module.exports = Object.defineProperty(adapter, 'default', { value: adapter, configurable: true });
`,
  );
  const declarations = `import adapter = require('../types/cjs/${adapter}.js');\nexport = adapter;\n`;
  writeFileSync(inDist(`${adapter}.d.cts`), declarations);
}

/** A module and a classic script, each in one file. */
async function buildStandalone(name) {
  const workerSource = await workerText('web', 'iife', sourceOf(`standalone/${name}-worker`));
  const options = {
    ...optionsFor('web'),
    define: { WORKER_VERSION, WORKER_SOURCE: JSON.stringify(workerSource) },
    minify: true,
  };
  const source = sourceOf(`standalone/${name}`);
  await build({
    ...options,
    entryPoints: [source],
    format: 'esm',
    outfile: inDist(`standalone/${name}.js`),
  });
  const contents = `import * as all from '${source}'; Object.assign(globalThis.hashlanes ??= {}, all);`;
  const outfile = inDist(`standalone/${name}.global.js`);
  await build({ ...options, stdin: { contents, resolveDir: root }, format: 'iife', outfile });
}

async function buildLibrary(name, workerSource) {
  const options = {
    ...optionsFor(name),
    // The entries share a chunk, and with it the pool, the settings and the class of errors.
    entryPoints: ENTRIES.map((entry) => ({ in: `entry:${entry}`, out: entry })),
    plugins: [oneChunk, ...baseOptions(name).plugins],
    splitting: true,
    format: 'esm',
    minifySyntax: !isForCoverage, // It inlines constants, which a later bundler no longer can.
    define: { WORKER_VERSION, WORKER_SOURCE: JSON.stringify(workerSource) },
    outdir: inDist(name),
  };
  await build(options);
  if (name === 'workerd') return;

  // esbuild splits only ESM, so the CommonJS files are converted from that.
  const { outputFiles } = await build({
    ...options,
    sourcemap: false,
    outExtension: { '.js': '.cjs' },
    write: false,
  });
  for (const { path, text } of outputFiles) {
    const commonJs = {
      format: 'cjs',
      platform: options.platform,
      supported: { 'dynamic-import': false },
    };
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, (await transform(text, commonJs)).code);
  }
}

rmSync(inDist(''), { recursive: true, force: true });

await buildLibrary('node', await buildWorker('node', 'cjs', 'node.cjs'));
// An IIFE runs as a classic worker and as a module worker.
await buildLibrary('web', await buildWorker('web', 'iife', 'web.js'));
for (const name of ['passwords', 'files']) await buildStandalone(name);
await buildLibrary('workerd', '');
for (const adapter of ADAPTERS) writeAdapterForRequire(adapter);

// The command imports the library's entries as a user would, and so adds nothing to them.
const useEntries = {
  name: 'use entries',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^(\.\.\/)+(index|research|formats)\.js$/ }, ({ path }) => ({
      path: `./node/${basename(path)}`,
      external: true,
    })),
};
await build({
  ...baseOptions('node'),
  entryPoints: { cli: 'src/ts/cli/main.ts' },
  splitting: true,
  chunkNames: 'cli-[name]-[hash]',
  plugins: [useEntries],
  format: 'esm',
  define: {
    PACKAGE_VERSION: JSON.stringify(JSON.parse(readFileSync(join(root, 'package.json'))).version),
  },
  outdir: inDist(''),
});
const licenceOf = (name) =>
  `${name}\n\n${readFileSync(join(root, 'node_modules', name, 'LICENSE'))}`;
writeFileSync(inDist('cli-LICENSES.txt'), ['csv-parse', 'csv-stringify'].map(licenceOf).join('\n'));

// The package has no side effects, but `import 'hashlanes/worker'` is nothing else. Vite does not
// read this, and takes the worker by `new URL('hashlanes/worker', import.meta.url)` instead.
writeJson('worker/package.json', { type: 'module', sideEffects: true });
for (const file of ['web.d.ts', 'node.d.cts'])
  writeFileSync(inDist(`worker/${file}`), 'export {};\n');

if (!process.argv.includes('--no-types')) await writeDeclarations();
