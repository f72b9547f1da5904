// For each kernel that the model covers: one short call that is typical of a long run.
import { fileURLToPath } from 'node:url';
import { KERNELS } from '../../scripts/wasm/kernels.js';
import { layoutOf } from '../../scripts/wasm/layouts.js';

const PAGE_BYTES = 65_536;

/** The call is `kdf_work` for this round, on a shared memory as in the pool. */
const kdf = (title, unit, units, parameters, round) => ({
  title,
  unit,
  units,
  callsIn: ({ job: { state, window, workArea }, stacks, stackBytes }) => ({
    isShared: true,
    stackTop: stacks + stackBytes,
    words: [window, parameters],
    setUp: ['kdf_init', state, workArea, 32, window],
    call: ['kdf_work', state, round, 0, 0, 0, 0],
  }),
});

/** The call is `hash_absorb`, in the middle of a message. */
const hash = (title, length, constants = []) => ({
  title,
  unit: 'byte',
  units: length,
  callsIn({ constantsEnd }) {
    const config = Math.ceil(constantsEnd / PAGE_BYTES) * PAGE_BYTES;
    const [state, input] = [config + 256, config + 8192];
    return {
      words: [config, [32, ...constants]],
      setUp: ['hash_init', state, config, input],
      call: ['hash_absorb', state, config, 2 ** 20, input, length],
    };
  },
});

/** Argon2id with one lane and segments of 16 blocks. Round 5 is in the second pass. */
const argon2 = kdf('Argon2', 'block', 16, [1, 64, 2, 19, 2, 1, 128], 5);

/** All the mixing for N = 8 and r = 8. */
const scrypt = kdf('scrypt', 'Salsa20/8', 256, [8, 8, 1, 1, 1], 1);

export const WORKLOADS = {
  argon2,
  scrypt,
  blake2b: hash('BLAKE2b', 2048),
  blake2s: hash('BLAKE2s', 1024),
  blake256: hash('BLAKE-256', 1024),
  blake512: hash('BLAKE-512', 2048),
  blake3: hash('BLAKE3', 8192),
  'kangaroo-twelve': hash('KT128', 16_384, [168, 12]),
  sha256: hash('SHA-256', 1024),
  sha512: hash('SHA-512', 2048),
  lsh256: hash('LSH-256', 2048),
  lsh512: hash('LSH-512', 4096),
};

export const RUNNER = fileURLToPath(new URL('run.js', import.meta.url));

/** What the runner takes, for a module of this kernel. */
export const runOf = (kernel, file) => ({
  file,
  ...WORKLOADS[kernel].callsIn(layoutOf(KERNELS[kernel])),
});
