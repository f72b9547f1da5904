// Generates the modules that the source imports as `#hash-kernel/<name>` and `#kdf-kernel/<name>`.
// Each holds a kernel's layout and its builds, as src/ts/wasm/kernel.ts describes them.
// src/ts/embedded.d.ts explains the third kind, `#on-demand-kernel/<name>`.
import { join } from 'node:path';
import { root } from './run.js';
import { BUILDS, KERNELS } from './wasm/kernels.js';
import { layoutOf } from './wasm/layouts.js';

function sourceOf(specifier, isForNode) {
  const [kind, name] = specifier.split('/');
  const kernel = KERNELS[name];
  if (!kernel) throw new Error(`The manifest has no kernel named ${name}.`);
  const shipped = kernel.builds.filter((build) => isForNode || !BUILDS[build].isForNodeOnly);
  const needsOf = (build) => [...BUILDS[build].needs, ...(kernel.needs[build] ?? [])];
  const imports = shipped
    .map((build, i) => `import code${i} from './${name}.${build}.wasm';`)
    .join('');
  const builds = shipped.map(
    (build, i) => `{ name: '${name}.${build}', needs: [${needsOf(build)}], code: code${i} }`,
  );
  const value = `{ builds: [${builds}], layout: ${JSON.stringify(layoutOf(kernel))} }`;
  const traits = `{ ${[...new Set(shipped.flatMap(needsOf))]} }`;
  return kind === '#on-demand-kernel'
    ? `${imports} export default (${traits}) => (${value});`
    : `${imports} import ${traits} from '../src/ts/wasm/traits.ts'; export default ${value};`;
}

/** A plugin for esbuild. */
export const kernelModules = {
  name: 'kernel modules',
  setup({ onResolve, onLoad, initialOptions }) {
    onResolve({ filter: /^#(hash|kdf|on-demand)-kernel\// }, ({ path }) => ({
      path,
      namespace: 'kernel',
    }));
    onLoad({ filter: /./, namespace: 'kernel' }, ({ path }) => ({
      contents: sourceOf(path, initialOptions.platform === 'node'),
      resolveDir: join(root, 'wasm'),
    }));
  },
};
