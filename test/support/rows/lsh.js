import { upTo } from '../oracles.js';

export default {
  lsh256: { options: { outputLength: upTo(32) } },
  lsh512: { options: { outputLength: upTo(64) } },
};
