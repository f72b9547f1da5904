import { SCALAR_ONLY } from '../kernel-flags.js';

export default {
  md5: { sources: ['md5/md5.c'] },
  sha1: { sources: ['sha1/sha1.c'] },
  ripemd160: { sources: ['ripemd160/ripemd160.c'], builds: SCALAR_ONLY },
  sm3: { sources: ['sm3/sm3.c'] },
  whirlpool: { sources: ['whirlpool/whirlpool.c'], builds: SCALAR_ONLY },
};
