import * as nobleSha2 from '@noble/hashes/sha2.js';
import { noble, node } from '../oracles.js';

export default {
  sha256: { oracles: [node('sha256'), noble(nobleSha2.sha256)] },
};
