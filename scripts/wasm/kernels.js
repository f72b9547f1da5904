// The manifest of the modules in wasm/. Each file of scripts/wasm/kernels lists one family's kernels:
//
//   sources  Its C files, under src/c.
//   flags    Further flags for the compiler.
//   builds   Names from BUILDS, the best first. Default: simd, scalar.
//   needs    By the name of a build: traits that it needs beyond those in BUILDS.
//   kdf      For a kernel on kdf.h, the sizes from which layouts.js lays out its memory.
//   stackBytes  For a kernel on hash.h. Default: 2,048. It is wiped after every call.
//   constantBytes  For a kernel on hash.h: the room for each build's constants. Default: 4,096.
import { readdirSync } from 'node:fs';

/** The traits are those of src/ts/wasm/traits.ts. */
export const BUILDS = {
  relaxed: { flags: ['-msimd128', '-mrelaxed-simd'], needs: ['simd', 'relaxedSimd'] },
  simd: { flags: ['-msimd128'], needs: ['simd'] },
  // For V8's revectorizer, which only a flag turns on. No page can pass that, so none carries this.
  wide: { flags: ['-msimd128', '-DWIDE'], needs: ['simd', 'fusedVectors'], isForNodeOnly: true },
  arm64: { flags: ['-msimd128', '-DMANY_REGISTERS'], needs: ['simd', 'manyRegisters'] },
  'few-shuffles': { flags: ['-msimd128', '-DFEW_SHUFFLES'], needs: ['simd'] },
  scalar: { flags: [], needs: [] },
};

const DEFAULTS = {
  flags: [],
  builds: ['simd', 'scalar'],
  needs: {},
  stackBytes: 2048,
  constantBytes: 4096,
};

export const KERNELS = {};
for (const file of readdirSync(new URL('kernels', import.meta.url)).sort()) {
  const { default: family } = await import(new URL(`kernels/${file}`, import.meta.url));
  for (const [name, row] of Object.entries(family)) KERNELS[name] = { ...DEFAULTS, ...row };
}
