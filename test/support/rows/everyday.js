import * as legacy from '@noble/hashes/legacy.js';
import { createSM3, createWhirlpool } from 'hash-wasm';
import { noble, node } from '../oracles.js';

const hashWasm = (hasher) => ({
  library: 'hash-wasm',
  hash: (message) => hasher.init().update(message).digest('binary'),
});

export default {
  md5: { oracles: [node('md5'), noble(legacy.md5)] },
  sha1: { oracles: [node('sha1'), noble(legacy.sha1)] },
  ripemd160: { oracles: [node('ripemd160'), noble(legacy.ripemd160)] },
  sm3: { oracles: [node('sm3'), hashWasm(await createSM3())] },
  whirlpool: { oracles: [hashWasm(await createWhirlpool())], usesTables: ['scalar'] },
};
