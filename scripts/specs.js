// The library's own facts about each hash, for the tools that work below its public calls.
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { kernelModules } from './kernel-modules.js';
import { root } from './run.js';

const fileNames = {
  name: 'file names',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.(wasm|bin)$/ }, ({ path }) => ({
      contents: basename(path),
      loader: 'text',
    })),
};

const modules = ['index', 'research', 'hashers/define-hash', 'hash-driver/checked-options'];
const { outputFiles } = await build({
  stdin: {
    contents: modules.map((file) => `export * from './${file}.ts';`).join(''),
    resolveDir: join(root, 'src/ts'),
  },
  absWorkingDir: root,
  bundle: true,
  format: 'esm',
  write: false,
  plugins: [kernelModules, fileNames],
});
const source = await import(
  `data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`
);

/** By the name of the export. The `code` of each build is the name of its file in wasm/. */
export const SPECS = Object.fromEntries(
  Object.entries(source)
    .filter(([, value]) => value.blockLength)
    .map(([name, hash]) => [name, source.specOf('', hash)]),
);

export const { readConfig } = source;
