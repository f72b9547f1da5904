// Generates the modules that the source imports as `#hash-kernel/<name>` and `#kdf-kernel/<name>`.
// Each holds a kernel's layout and its builds, as src/ts/wasm/kernel.ts describes them.
import { join } from 'node:path';
import { BUILDS, KERNELS } from './kernels.js';
import { layoutOf } from './layouts.js';
import { root } from './run.js';

function sourceOf(name, isForNode) {
  const kernel = KERNELS[name];
  if (!kernel) throw new Error(`The manifest has no kernel named ${name}.`);
  const shipped = kernel.builds.filter((build) => isForNode || !BUILDS[build].isForNodeOnly);
  // The scalar twin comes first: in this order, builds that are alike lie near enough for gzip.
  const imports = [shipped.at(-1), ...shipped.slice(0, -1)].map(
    (build) => `import code${shipped.indexOf(build)} from './${name}.${build}.wasm';`,
  );
  const builds = shipped.map((build, i) => {
    const needs = JSON.stringify([...BUILDS[build].needs, ...(kernel.needs[build] ?? [])]);
    return `{ name: '${name}.${build}', needs: ${needs}, code: code${i} }`;
  });
  const layout = JSON.stringify(layoutOf(kernel));
  return `${imports.join('')} export default { builds: [${builds}], layout: ${layout} };`;
}

/** A plugin for esbuild. */
export const kernelModules = {
  name: 'kernel modules',
  setup({ onResolve, onLoad, initialOptions }) {
    onResolve({ filter: /^#(hash|kdf)-kernel\// }, ({ path }) => ({
      path: path.split('/')[1],
      namespace: 'kernel',
    }));
    onLoad({ filter: /./, namespace: 'kernel' }, ({ path }) => ({
      contents: sourceOf(path, initialOptions.platform === 'node'),
      resolveDir: join(root, 'wasm'),
    }));
  },
};
