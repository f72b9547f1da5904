// The table of hashes. A new algorithm needs a row here, and its entries in the two fixtures.
import { createHash } from 'node:crypto';
import * as nobleBlake from '@noble/hashes/blake1.js';
import * as nobleBlake2 from '@noble/hashes/blake2.js';
import * as nobleSha2 from '@noble/hashes/sha2.js';
import * as nobleSha3 from '@noble/hashes/sha3.js';
import * as addons from '@noble/hashes/sha3-addons.js';
import fc from 'fast-check';
import * as production from 'hashlanes';
import * as research from 'hashlanes/research';
import { BUILDS } from './setups.js';

export const EXPORTS = { ...production, ...research };

const bytes = (minLength, maxLength) => fc.uint8Array({ minLength, maxLength, size: 'max' });
const upTo = (max) => fc.integer({ min: 1, max });

const anyLength = { outputLength: upTo(400) };
const customized = { ...anyLength, customization: bytes(0, 300) };
const keyed = { ...customized, key: bytes(1, 300) };
const blake2Parallel = (size) => ({ outputLength: upTo(size), key: bytes(1, size) });
const blake2 = (size) => ({
  ...blake2Parallel(size),
  salt: bytes(size / 4, size / 4),
  personalization: bytes(size / 4, size / 4),
});

// An oracle is another library's function of a message and our options.
const node = (algorithm) => ({
  library: 'node:crypto',
  takes: algorithm.startsWith('shake') ? ['outputLength'] : [],
  hash: (message, options) => createHash(algorithm, options).update(message).digest(),
});

const NOBLE_NAMES = {
  outputLength: 'dkLen',
  customization: 'personalization',
  functionName: 'NISTfn',
  domain: 'D',
  blockSize: 'blockLen',
};
const noble = (hash) => ({
  library: '@noble/hashes',
  hash: (message, options) =>
    hash(
      message,
      Object.fromEntries(
        Object.entries(options).map(([name, value]) => [NOBLE_NAMES[name] ?? name, value]),
      ),
    ),
});
const nobleKmac = (kmac) => noble((message, { key, ...rest }) => kmac(key, message, rest));
const nobleHopMac = (mac) =>
  noble((message, { key, personalization, dkLen }) => mac(key, message, personalization, dkLen));

/** `options` are arbitraries. `stride` is the longest unit of its input, where that is not a block. */
const ROWS = {
  sha256: { oracles: [node('sha256'), noble(nobleSha2.sha256)], hasVectorFile: false },
  keccak256: { oracles: [noble(nobleSha3.keccak_256)] },
  m14: { options: customized, stride: 16_384, isXof: true },
  blake2b: { options: blake2(64), oracles: [node('blake2b512'), noble(nobleBlake2.blake2b)] },
  blake2s: { options: blake2(32), oracles: [node('blake2s256'), noble(nobleBlake2.blake2s)] },
  blake2bp: { options: blake2Parallel(64), stride: 512 },
  blake32r1: { options: { salt: bytes(16, 16) } },
  blake64r1: { options: { salt: bytes(32, 32) } },
  groestl256r1: {},
  groestl512r1: {},
  fsb160: {},
  rfsb509: {}, // constantTime is too slow for long messages, and has tests of its own.
  blake2sp: { options: blake2Parallel(32), stride: 512 },
};

for (const bits of [224, 256, 384, 512]) {
  ROWS[`sha3_${bits}`] = { oracles: [node(`sha3-${bits}`), noble(nobleSha3[`sha3_${bits}`])] };
  const saltLength = bits <= 256 ? 16 : 32;
  ROWS[`blake${bits}`] = {
    options: { salt: bytes(saltLength, saltLength) },
    oracles: [noble(nobleBlake[`blake${bits}`])],
  };
  ROWS[`groestl${bits}`] = {};
  ROWS[`arirang${bits}`] = {};
  ROWS[`fsb${bits}`] = {};
}

for (const bits of [256, 512]) ROWS[`lsh${bits}`] = { options: { outputLength: upTo(bits / 8) } };

const exponent = fc.oneof(upTo(3), upTo(255));
const tree = fc.record({
  leaf: exponent,
  fanOut: exponent,
  maxHeight: fc.constantFrom(2, 3, 5, 255),
});
for (const bits of [256, 512, 1024]) {
  const text = bytes(0, 200);
  ROWS[`skein${bits}r1`] = { options: { ...anyLength, key: text } };
  ROWS[`skein${bits}`] = {
    options: { ...anyLength, key: text, personalization: text, nonce: text, tree },
  };
}

for (const bits of [128, 256]) {
  const family = {
    shake: {
      options: anyLength,
      isXof: true,
      oracles: [node(`shake${bits}`), noble(nobleSha3[`shake${bits}`])],
    },
    turboshake: { options: { ...anyLength, domain: upTo(0x7f) }, isXof: true },
    cshake: { options: { ...customized, functionName: bytes(0, 20) }, isXof: true },
    kmac: { options: keyed, needsKey: true, oracles: [nobleKmac(addons[`kmac${bits}`])] },
    parallelhash: {
      options: {
        ...customized,
        blockSize: fc.oneof(fc.integer({ min: 100, max: 400 }), fc.constantFrom(8192, 20_000)),
      },
      stride: 16_384,
    },
    kt: { options: customized, stride: 16_384, isXof: true },
    hopmac: {
      options: keyed,
      needsKey: true,
      stride: 16_384,
      isXof: true,
      oracles: [nobleHopMac(addons[`HopMAC${bits}`])],
    },
  };
  for (const [name, row] of Object.entries(family)) {
    ROWS[name + bits] = { oracles: row.oracles ?? [noble(addons[name + bits])], ...row };
  }
}

export const HASHES = Object.entries(ROWS).map(([name, row]) => ({
  name,
  hash: EXPORTS[name],
  options: {},
  oracles: [],
  hasVectorFile: true,
  stride: EXPORTS[name].blockLength,
  /** The least options that it can be called with. */
  plain: row.needsKey ? { key: 'a key' } : undefined,
  ...row,
}));

export const EVERY_HASH_IN_EVERY_BUILD = HASHES.flatMap((row) =>
  BUILDS.map((build) => ({ ...row, ...build })),
);
