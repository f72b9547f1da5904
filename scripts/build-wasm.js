// Compiles src/c into wasm/: each kernel with SIMD128, and as its scalar twin.
import { mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { root } from './run.js';
import { findEmscripten } from './toolchain.js';

const KERNELS = {
  argon2: {
    sources: ['argon2/argon2.c', 'blake2/blake2b.c'],
    // JavaScript lays out the memory, and gives each thread a stack of its own.
    link: [
      '--import-memory',
      '--max-memory=4294967296',
      '--export=__stack_pointer',
      '-zstack-size=0',
    ],
  },
};

const BUILDS = { simd: ['-msimd128'], scalar: [] };

const COMPILE = [
  ...['-std=c17', '-O3', '-ffreestanding', '-fvisibility=hidden'],
  ...['-Wall', '-Wextra', '-Werror', '-Wframe-larger-than=4096'],
  // Only features that every supported engine has.
  ...['-mcpu=mvp', '-mbulk-memory', '-mmutable-globals', '-msign-ext'],
];

// A link through emcc would build a libc and generate JavaScript, and the kernels need neither.
const LINK = ['--no-entry', '--export-dynamic', '--strip-all', '--compress-relocations'];

const { compile, link } = findEmscripten();
const scratch = mkdtempSync(join(tmpdir(), 'hashlanes-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
mkdirSync(join(root, 'wasm'), { recursive: true });

for (const [name, kernel] of Object.entries(KERNELS)) {
  for (const [build, flags] of Object.entries(BUILDS)) {
    const objects = kernel.sources.map((source) => {
      const object = join(scratch, `${basename(source)}.o`);
      compile([...COMPILE, ...flags, '-c', `src/c/${source}`, '-o', object]);
      return object;
    });
    const output = `wasm/${name}.${build}.wasm`;
    link([...LINK, ...kernel.link, ...objects, '-o', output]);
    console.log(`${output}: ${statSync(join(root, output)).size} bytes`);
  }
}
