import { SCALAR_ONLY } from '../kernel-flags.js';

export default {
  cshake: { sources: ['keccak/cshake.c'], builds: SCALAR_ONLY },
  parallelhash: { sources: ['keccak/parallelhash.c'] },
};
