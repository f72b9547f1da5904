import * as nobleBlake2 from '@noble/hashes/blake2.js';
import { bytes, noble, node, upTo } from '../oracles.js';

const parallel = (size) => ({ outputLength: upTo(size), key: bytes(1, size) });
const sequential = (size) => ({
  ...parallel(size),
  salt: bytes(size / 4, size / 4),
  personalization: bytes(size / 4, size / 4),
});

export default {
  blake2b: { options: sequential(64), oracles: [node('blake2b512'), noble(nobleBlake2.blake2b)] },
  blake2s: { options: sequential(32), oracles: [node('blake2s256'), noble(nobleBlake2.blake2s)] },
  blake2bp: { options: parallel(64), stride: 512 },
  blake2sp: { options: parallel(32), stride: 512 },
};
