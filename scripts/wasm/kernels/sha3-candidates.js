// Entries of the SHA-3 competition, and RFSB, which descends from one.
import { IN_ROWS, SCALAR_ONLY, wordBits } from '../kernel-flags.js';

const blake = (bits, rounds) => ({
  sources: ['blake/blake.c'],
  flags: [...wordBits(bits), `-DROUNDS=${rounds}`],
  needs: IN_ROWS,
});
const groestl = (columns) => ({
  sources: ['groestl/groestl.c'],
  flags: [`-DCOLUMNS=${columns}`],
  builds: ['relaxed', 'simd', 'scalar'],
});
const skein = (words) => ({
  sources: ['skein/skein.c'],
  flags: [`-DWORDS=${words}`],
  builds: SCALAR_ONLY,
});

const kernels = {
  blake256: blake(32, 14),
  blake512: blake(64, 16),
  blake32r1: blake(32, 10),
  blake64r1: blake(64, 14),
  groestl256: groestl(8),
  groestl512: groestl(16),
  skein256: skein(4),
  skein512: skein(8),
  skein1024: skein(16),
  arirang256: {
    sources: ['arirang/arirang.c'],
    flags: wordBits(32),
    constantBytes: 8192,
  },
  arirang512: {
    sources: ['arirang/arirang.c'],
    flags: wordBits(64),
    constantBytes: 20_480,
  },
  rfsb509: { sources: ['rfsb/rfsb.c'], constantBytes: 732 * 1024 },
};

for (const name of ['groestl256', 'groestl512', 'skein256', 'skein512', 'skein1024']) {
  kernels[`${name}r1`] = { ...kernels[name], flags: [...kernels[name].flags, '-DVERSION_2008'] };
}

for (const bits of [160, 224, 256, 384, 512]) {
  kernels[`fsb${bits}`] = {
    sources: ['fsb/fsb.c'],
    flags: [`-DDIGEST_BITS=${bits}`],
    constantBytes: 524 * 1024,
  };
}

export default kernels;
