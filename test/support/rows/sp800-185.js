import * as addons from '@noble/hashes/sha3-addons.js';
import fc from 'fast-check';
import { bytes, customized, keyed, noble } from '../oracles.js';

const nobleKmac = (kmac) => noble((message, { key, ...rest }) => kmac(key, message, rest));
const blockSize = fc.oneof(fc.integer({ min: 100, max: 400 }), fc.constantFrom(8192, 20_000));

const rows = {};
for (const bits of [128, 256]) {
  rows[`cshake${bits}`] = {
    options: { ...customized, functionName: bytes(0, 20) },
    isXof: true,
    oracles: [noble(addons[`cshake${bits}`])],
  };
  rows[`tuplehash${bits}`] = {
    options: customized,
    isTuple: true,
    oracles: [noble(addons[`tuplehash${bits}`])],
  };
  for (const xof of ['', 'xof']) {
    rows[`kmac${xof}${bits}`] = {
      options: keyed,
      needsKey: true,
      isXof: xof !== '',
      oracles: [nobleKmac(addons[`kmac${bits}${xof}`])],
    };
    rows[`parallelhash${xof}${bits}`] = {
      options: { ...customized, blockSize },
      stride: 16_384,
      isXof: xof !== '',
      oracles: [noble(addons[`parallelhash${bits}${xof}`])],
    };
  }
}

export default rows;
