// Compiles src/c into wasm/: each kernel with SIMD128, and as its scalar twin.
// Names of kernels as arguments limit it to those.
import { mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { root } from './run.js';
import { writeTables } from './tables/write.js';
import { findEmscripten } from './toolchain.js';

// JavaScript lays out Argon2's memory, and gives each thread a stack of its own.
const ARGON2_MEMORY = [
  '--import-memory',
  '--max-memory=4294967296',
  '--export=__stack_pointer',
  '-zstack-size=0',
];
// With the stack first, an overflow traps. Its size is STACK_BYTES of src/ts/hashes/session.ts.
const HASH_MEMORY = ['--stack-first', '-zstack-size=2048', '--export=__heap_base'];

const wordBits = (bits) => [`-DWORD_BITS=${bits}`];
const WITH_RELAXED = ['relaxed', 'simd', 'scalar'];
const SCALAR_ONLY = ['scalar'];

const KERNELS = {
  argon2: { sources: ['argon2/argon2.c', 'argon2/blake2b.c'], memory: ARGON2_MEMORY },
  sha3: { sources: ['keccak/sha3.c'], builds: SCALAR_ONLY },
  cshake: { sources: ['keccak/cshake.c'], builds: SCALAR_ONLY },
  parallelhash: { sources: ['keccak/parallelhash.c'] },
  'kangaroo-twelve': { sources: ['keccak/kangaroo_twelve.c'] },
  blake2b: { sources: ['blake2/sequential.c'], flags: wordBits(64) },
  blake2s: { sources: ['blake2/sequential.c'], flags: wordBits(32) },
  blake2bp: { sources: ['blake2/parallel.c'], flags: wordBits(64) },
  blake2sp: { sources: ['blake2/parallel.c'], flags: wordBits(32) },
  lsh256: { sources: ['lsh/lsh.c'], flags: wordBits(32) },
  lsh512: { sources: ['lsh/lsh.c'], flags: wordBits(64) },
  blake256: { sources: ['blake/blake.c'], flags: [...wordBits(32), '-DROUNDS=14'] },
  blake512: { sources: ['blake/blake.c'], flags: [...wordBits(64), '-DROUNDS=16'] },
  groestl256: { sources: ['groestl/groestl.c'], flags: ['-DCOLUMNS=8'], builds: WITH_RELAXED },
  groestl512: { sources: ['groestl/groestl.c'], flags: ['-DCOLUMNS=16'], builds: WITH_RELAXED },
  skein256: { sources: ['skein/skein.c'], flags: ['-DWORDS=4'], builds: SCALAR_ONLY },
  skein512: { sources: ['skein/skein.c'], flags: ['-DWORDS=8'], builds: SCALAR_ONLY },
  skein1024: { sources: ['skein/skein.c'], flags: ['-DWORDS=16'], builds: SCALAR_ONLY },
  sha256: { sources: ['sha2/sha256.c'] },
};

const BUILDS = { relaxed: ['-msimd128', '-mrelaxed-simd'], simd: ['-msimd128'], scalar: [] };

const COMPILE = [
  ...['-std=c17', '-O3', '-ffreestanding', '-fvisibility=hidden'],
  ...['-Wall', '-Wextra', '-Werror', '-Wframe-larger-than=4096'],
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
