import { SCALAR_ONLY, wordBits } from '../kernel-flags.js';

// No call takes as much as 1 KiB of stack.
const kdf = { constantBytes: 2048, stateBytes: 1024, stackBytes: 2048, checkBytes: 3072 };

export default {
  scrypt: { sources: ['scrypt/scrypt.c'], kdf, builds: SCALAR_ONLY },
  bcrypt: {
    sources: ['bcrypt/bcrypt.c'],
    kdf: { ...kdf, constantBytes: 6144, checkBytes: 6144 },
    builds: SCALAR_ONLY,
  },
  'sha256-crypt': { sources: ['crypt/sha_crypt.c'], kdf, flags: wordBits(32) },
  'sha512-crypt': { sources: ['crypt/sha_crypt.c'], kdf, flags: wordBits(64) },
  'md5-crypt': { sources: ['crypt/md5_crypt.c'], kdf, builds: SCALAR_ONLY },
  phpass: { sources: ['crypt/phpass.c'], kdf, builds: SCALAR_ONLY },
};
