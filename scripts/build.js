// Builds dist/ from src/ts and wasm/: ESM and CommonJS for Node and for the web, the worker files,
// and the type declarations.
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, transform } from 'esbuild';
import { root, run } from './run.js';

const PLATFORMS = {
  node: { platform: 'node', workerFormat: 'cjs', workerFile: 'node.cjs' },
  // An IIFE runs as a classic worker and as a module worker.
  web: { platform: 'browser', workerFormat: 'iife', workerFile: 'web.js' },
};

const inDist = (path) => join(root, 'dist', path);
const writeJson = (path, value) => writeFileSync(inDist(path), `${JSON.stringify(value)}\n`);

rmSync(inDist(''), { recursive: true, force: true });

for (const [name, { platform, workerFormat, workerFile }] of Object.entries(PLATFORMS)) {
  const common = {
    absWorkingDir: root,
    bundle: true,
    platform,
    target: 'es2022',
    loader: { '.wasm': 'base64', '.bin': 'base64' },
    // In place of tsconfig.json, whose path for #platform would win over this one.
    tsconfigRaw: { compilerOptions: { strict: true } },
    alias: { '#platform': `./src/ts/platform/${name}.ts` },
  };

  const worker = { ...common, entryPoints: ['src/ts/worker/main.ts'], format: workerFormat };
  await build({ ...worker, outfile: inDist(`worker/${workerFile}`) });
  const { outputFiles } = await build({ ...worker, minify: true, write: false });

  const define = { WORKER_SOURCE: JSON.stringify(outputFiles[0].text) };
  // The entries share a chunk, and with it the pool, the settings and the class of errors.
  const entryPoints = ['src/ts/index.ts', 'src/ts/research.ts'];
  const library = {
    ...common,
    entryPoints,
    define,
    format: 'esm',
    splitting: true,
    outdir: inDist(name),
  };
  await build(library);

  // esbuild splits only ESM, so the CommonJS files are converted from that.
  const split = await build({ ...library, outExtension: { '.js': '.cjs' }, write: false });
  for (const { path, text } of split.outputFiles) {
    writeFileSync(path, (await transform(text, { format: 'cjs', platform })).code);
  }
}

// The package has no side effects, but `import 'hashlanes/worker'` is nothing else.
writeJson('worker/package.json', { type: 'module', sideEffects: true });
writeFileSync(inDist('worker/worker.d.ts'), 'export {};\n');

// The same declarations twice, because TypeScript takes their module format from their folder.
const tsc = join(root, 'node_modules/typescript/bin/tsc');
run(process.execPath, [
  tsc,
  '--declaration',
  '--emitDeclarationOnly',
  '--outDir',
  'dist/types/esm',
]);
cpSync(inDist('types/esm'), inDist('types/cjs'), { recursive: true });
writeJson('types/cjs/package.json', { type: 'commonjs' });
