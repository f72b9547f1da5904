// The modules in wasm/: what each is compiled from, and in which builds.

// JavaScript lays out Argon2's memory, and gives each thread a stack of its own.
const ARGON2_MEMORY = ['--import-memory', '--export=__stack_pointer', '-zstack-size=0'];
// With the stack first, an overflow traps. Its size is STACK_BYTES of src/ts/wasm/layout.ts.
export const HASH_MEMORY = ['--stack-first', '-zstack-size=2048', '--export=__heap_base'];

const wordBits = (bits) => [`-DWORD_BITS=${bits}`];
const WITH_RELAXED = ['relaxed', 'simd', 'scalar'];
const SCALAR_ONLY = ['scalar'];

// For kernels with a size budget. Their hot code is unrolled and vectorised by hand, and the rest
// then has the same bytes in both twins, which gzip stores once.
const SMALL = ['-Os', '-fno-vectorize', '-fno-slp-vectorize'];

const ARGON2 = ['argon2/argon2.c', 'argon2/blake2b.c'];

export const KERNELS = {
  argon2: {
    sources: ARGON2,
    flags: SMALL,
    builds: ['simd', 'unpacked', 'scalar'],
    memory: [...ARGON2_MEMORY, `--max-memory=${2 ** 32}`],
  },
  'argon2-wide': {
    sources: ARGON2,
    flags: [...SMALL, '-sMEMORY64', '-Wno-experimental'],
    memory: [...ARGON2_MEMORY, '-mwasm64', `--max-memory=${2 ** 34}`],
  },
  sha3: { sources: ['keccak/sha3.c'], builds: SCALAR_ONLY },
  cshake: { sources: ['keccak/cshake.c'], builds: SCALAR_ONLY },
  parallelhash: { sources: ['keccak/parallelhash.c'] },
  'kangaroo-twelve': { sources: ['keccak/kangaroo_twelve.c'], flags: [...SMALL, '-Oz'] },
  blake2b: { sources: ['blake2/sequential.c'], flags: [...wordBits(64), ...SMALL] },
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

  arirang256: { sources: ['arirang/arirang.c'], flags: wordBits(32) },
  arirang512: { sources: ['arirang/arirang.c'], flags: wordBits(64) },
  rfsb509: { sources: ['rfsb/rfsb.c'] },
  blake32r1: { sources: ['blake/blake.c'], flags: [...wordBits(32), '-DROUNDS=10'] },
  blake64r1: { sources: ['blake/blake.c'], flags: [...wordBits(64), '-DROUNDS=14'] },
};

for (const name of ['groestl256', 'groestl512', 'skein256', 'skein512', 'skein1024']) {
  KERNELS[`${name}r1`] = { ...KERNELS[name], flags: [...KERNELS[name].flags, '-DVERSION_2008'] };
}

for (const bits of [160, 224, 256, 384, 512]) {
  KERNELS[`fsb${bits}`] = { sources: ['fsb/fsb.c'], flags: [`-DDIGEST_BITS=${bits}`] };
}
