import { blake3 } from '@noble/hashes/blake3.js';
import { anyLength, bytes, noble } from '../oracles.js';

export default {
  blake3: {
    options: { ...anyLength, key: bytes(32, 32) },
    otherOptions: { ...anyLength, context: bytes(0, 3000) },
    stride: 16_384,
    isXof: true,
    oracles: [noble(blake3)],
  },
};
