// Each hash through each library's public call. hash-wasm gets its best case: a hasher kept open.

/** By the name of its export. The MACs get a key. */
export const ours = (name) => async () => {
  const hash = (await import('hashlanes'))[name] ?? (await import('hashlanes/research'))[name];
  const key = new Uint8Array(32);
  return name.includes('mac') ? (message) => hash(message, { key }) : hash;
};

const hashWasm =
  (create, ...args) =>
  async () => {
    const hasher = await (await import('hash-wasm'))[create](...args);
    return (message) => hasher.init().update(message).digest('binary');
  };

const native = (name, options) => async () => {
  if (typeof process !== 'object') return undefined;
  const { createHash } = await import('node:crypto');
  return (message) => createHash(name, options).update(message).digest();
};

/** Named "function: library". Each resolves to a hash function, or to nothing if it cannot run. */
export const contenders = {
  'KT128: hashlanes': ours('kt128'),
  'KT128: @noble/hashes': async () => (await import('@noble/hashes/sha3-addons.js')).kt128,
  'SHAKE128: node:crypto': native('shake128', { outputLength: 32 }),
  'SHA3-256: hashlanes': ours('sha3_256'),
  'SHA3-256: hash-wasm': hashWasm('createSHA3', 256),
  'Keccak-256: hashlanes': ours('keccak256'),
  'Keccak-256: hash-wasm': hashWasm('createKeccak', 256),
  'BLAKE2b: hashlanes': ours('blake2b'),
  'BLAKE2b: hash-wasm': hashWasm('createBLAKE2b'),
  'BLAKE2bp: hashlanes': ours('blake2bp'),
  'BLAKE2s: hashlanes': ours('blake2s'),
  'BLAKE2s: hash-wasm': hashWasm('createBLAKE2s'),
  'BLAKE2sp: hashlanes': ours('blake2sp'),
  'SHA-256: hashlanes': ours('sha256'),
  'SHA-256: node:crypto': native('sha256'),
  'BLAKE3: hash-wasm': hashWasm('createBLAKE3'),
  'SHA-256: hash-wasm': hashWasm('createSHA256'),
  'LSH-256: hashlanes': ours('lsh256'),
  'LSH-512: hashlanes': ours('lsh512'),
  'Skein-256: hashlanes': ours('skein256'),
  'Skein-512: hashlanes': ours('skein512'),
  'Skein-1024: hashlanes': ours('skein1024'),
  'Grøstl-256: hashlanes': ours('groestl256'),
  'Grøstl-512: hashlanes': ours('groestl512'),
  'RFSB-509: hashlanes': ours('rfsb509'),
  'ARIRANG-256: hashlanes': ours('arirang256'),
  'FSB-256: hashlanes': ours('fsb256'),
  'BLAKE-256: hashlanes': ours('blake256'),
  'BLAKE-256: @noble/hashes': async () => (await import('@noble/hashes/blake1.js')).blake256,
  'BLAKE-512: hashlanes': ours('blake512'),
  'BLAKE-512: @noble/hashes': async () => (await import('@noble/hashes/blake1.js')).blake512,
};

const besideHashWasm = (name) => [name, `${name}: hash-wasm`];
const IN_HASH_WASM = ['SHA3-256', 'Keccak-256', 'BLAKE2b', 'BLAKE2s', 'SHA-256'].map(
  besideHashWasm,
);

/** Pairs of one of our functions and the contender to compare it with. */
export const LONG_MESSAGES = [
  ['KT128', 'KT128: @noble/hashes'],
  ['KT128', 'SHAKE128: node:crypto'],
  ...IN_HASH_WASM,
  ['BLAKE2bp', 'BLAKE2b: hash-wasm'],
  ['BLAKE2sp', 'BLAKE2s: hash-wasm'],
  ['BLAKE-256', 'BLAKE-256: @noble/hashes'],
  ['BLAKE-512', 'BLAKE-512: @noble/hashes'],
  // These have no serious peer in JavaScript, so hash-wasm's BLAKE2b is the yardstick.
  ...[
    'LSH-256',
    'LSH-512',
    'Skein-256',
    'Skein-512',
    'Skein-1024',
    'Grøstl-256',
    'Grøstl-512',
    'RFSB-509',
    'ARIRANG-256',
    'FSB-256',
  ].map((name) => [name, 'BLAKE2b: hash-wasm']),
];

export const SHORT_MESSAGES = IN_HASH_WASM;
