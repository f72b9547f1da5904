// Compiles src/c into wasm/: each kernel with SIMD128, and as its scalar twin.
// Names of kernels as arguments limit it to those.
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { HASH_MEMORY, KERNELS } from './kernels.js';
import { root } from './run.js';
import { piTable } from './tables/pi.js';
import { writeTables } from './tables/write.js';
import { findEmscripten } from './toolchain.js';

const BUILDS = {
  relaxed: ['-msimd128', '-mrelaxed-simd'],
  simd: ['-msimd128'],
  unpacked: ['-msimd128', '-DARGON2_UNPACKED'],
  scalar: [],
};

const COMPILE = [
  ...['-std=c17', '-O3', '-ffreestanding', '-fvisibility=hidden'],
  ...['-Wall', '-Wextra', '-Werror', '-Wframe-larger-than=4608'],
  // Only features that every supported engine has.
  ...['-mcpu=mvp', '-mbulk-memory', '-mmutable-globals', '-msign-ext', '-mnontrapping-fptoint'],
];

// A link through emcc would build a libc and generate JavaScript, and the kernels need neither.
const LINK = ['--no-entry', '--export-dynamic', '--strip-all', '--compress-relocations'];

const { compile, link } = findEmscripten();
const scratch = mkdtempSync(join(tmpdir(), 'hashlanes-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
mkdirSync(join(root, 'wasm'), { recursive: true });

writeTables();

const only = process.argv.slice(2);
// Beside the kernels and not in them, since all ten of FSB's share it.
if (only.length === 0) writeFileSync(join(root, 'wasm/fsb-pi.bin'), piTable());

for (const [name, kernel] of Object.entries(KERNELS)) {
  if (only.length > 0 && !only.includes(name)) continue;
  const { sources, flags = [], builds = ['simd', 'scalar'], memory = HASH_MEMORY } = kernel;
  for (const build of builds) {
    const objects = [...sources, 'wipe.c'].map((source) => {
      const object = join(scratch, `${basename(source)}.o`);
      compile([...COMPILE, ...BUILDS[build], ...flags, '-c', `src/c/${source}`, '-o', object]);
      return object;
    });
    const output = `wasm/${name}.${build}.wasm`;
    link([...LINK, ...memory, ...objects, '-o', output]);
    console.log(`${output}: ${statSync(join(root, output)).size} bytes`);
  }
}
