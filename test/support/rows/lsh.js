import { upTo } from '../oracles.js';

const lsh = (size) => ({
  options: { outputLength: upTo(size) },
  otherOptions: { outputBits: upTo(8 * size) },
});

export default { lsh256: lsh(32), lsh512: lsh(64) };
