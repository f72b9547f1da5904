import * as nobleSha3 from '@noble/hashes/sha3.js';
import * as addons from '@noble/hashes/sha3-addons.js';
import { anyLength, customized, keyed, noble, node, upTo } from '../oracles.js';

const kangaroo = { options: customized, stride: 16_384, isXof: true };
const nobleHopMac = (mac) =>
  noble((message, { key, personalization, dkLen }) => mac(key, message, personalization, dkLen));

const rows = { m14: kangaroo };

for (const bits of [224, 256, 384, 512]) {
  rows[`keccak${bits}`] = { oracles: [noble(nobleSha3[`keccak_${bits}`])] };
  rows[`sha3_${bits}`] = { oracles: [node(`sha3-${bits}`), noble(nobleSha3[`sha3_${bits}`])] };
}

for (const bits of [128, 256]) {
  rows[`shake${bits}`] = {
    options: anyLength,
    isXof: true,
    oracles: [node(`shake${bits}`), noble(nobleSha3[`shake${bits}`])],
  };
  rows[`turboshake${bits}`] = {
    options: { ...anyLength, domain: upTo(0x7f) },
    isXof: true,
    oracles: [noble(addons[`turboshake${bits}`])],
  };
  rows[`kt${bits}`] = { ...kangaroo, oracles: [noble(addons[`kt${bits}`])] };
  rows[`hopmac${bits}`] = {
    ...kangaroo,
    options: keyed,
    needsKey: true,
    oracles: [nobleHopMac(addons[`HopMAC${bits}`])],
  };
}

export default rows;
