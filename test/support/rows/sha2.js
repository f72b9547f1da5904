import * as nobleSha2 from '@noble/hashes/sha2.js';
import { noble, node } from '../oracles.js';

export default Object.fromEntries(
  ['sha224', 'sha256', 'sha384', 'sha512', 'sha512_256'].map((name) => [
    name,
    { oracles: [node(name.replace('_', '-')), noble(nobleSha2[name])] },
  ]),
);
