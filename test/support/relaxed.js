// Grøstl has two SIMD builds, of which an engine would only ever run one.
import { expect } from 'vitest';
import { runModule } from './node.js';

export const GROESTL_BUILDS = ['relaxed', 'simd'];

const FLAGS = parseInt(process.versions.node, 10) < 21 ? ['--experimental-wasm-relaxed-simd'] : [];

/** The digests of vectors, from a process that is checked to have compiled that build. */
export async function runInBuild(build, name, vectors) {
  const source = `
    import * as research from 'hashlanes/research';
    import { readFileSync } from 'node:fs';
    import { decode, longPattern } from './test/support/bytes.js';
    const { Module, validate } = WebAssembly;
    let compiled;
    WebAssembly.Module = function (bytes) { return new Module(compiled = bytes); };
    if (${build === 'simd'}) WebAssembly.validate = (bytes) => !bytes.includes(0xfd) && validate(bytes);

    const hash = { ...h, ...research }.${name};
    const digests = [];
    for (const input of ${JSON.stringify(vectors.map(({ input }) => input))}) {
      const source = input.pattern ? longPattern(input.pattern) : decode(input);
      digests.push(h.toHex(await h.hashStream(hash, source)));
    }
    const file = 'wasm/groestl' + 4 * hash.blockLength + '${name.endsWith('r1') ? 'r1' : ''}.${build}.wasm';
    console.log(JSON.stringify({ digests, isThatBuild: readFileSync(file).equals(compiled) }));`;
  const { digests, isThatBuild } = JSON.parse(await runModule(source, FLAGS, { timeout: 500_000 }));
  expect(isThatBuild).toBe(true);
  return digests;
}
