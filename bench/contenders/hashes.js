// Each hash through each library's public call. hash-wasm gets its best case: a hasher kept open.

/** By the name of its export. The MACs get a key, and TupleHash a tuple of one. */
export const ours = (name) => async () => {
  const hash = (await import('hashlanes'))[name] ?? (await import('hashlanes/research'))[name];
  const key = new Uint8Array(32);
  if (name.startsWith('tuple')) return (message) => hash([message]);
  // Only a hasher keeps long input from the platform's own hash.
  if (/^sha\d+$|^sha512_/.test(name))
    return (message) =>
      message.length < 4096 ? hash(message) : hash.create().update(message).digest();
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

/** A function's name, our export, and hash-wasm's call with its arguments. */
const HASHES = [
  ['BLAKE3', 'blake3', 'createBLAKE3'],
  ['SHA-1', 'sha1', 'createSHA1'],
  ['SHA-512', 'sha512', 'createSHA512'],
  ['MD5', 'md5', 'createMD5'],
  ...[224, 256, 384].map((bits) => [`SHA-${bits}`, `sha${bits}`, `createSHA${bits}`]),
  ...[224, 256, 384, 512].flatMap((bits) => [
    [`SHA3-${bits}`, `sha3_${bits}`, 'createSHA3', bits],
    [`Keccak-${bits}`, `keccak${bits}`, 'createKeccak', bits],
  ]),
  ['BLAKE2b', 'blake2b', 'createBLAKE2b'],
  ['BLAKE2s', 'blake2s', 'createBLAKE2s'],
  ['RIPEMD-160', 'ripemd160', 'createRIPEMD160'],
  ['SM3', 'sm3', 'createSM3'],
  ['Whirlpool', 'whirlpool', 'createWhirlpool'],
];

const CHECKSUMS = [
  ['CRC-32', 'crc32', 'createCRC32'],
  ['CRC-32C', 'crc32c', 'createCRC32', 0x82f63b78],
  ['CRC-64/NVME', 'crc64nvme', 'createCRC64', '9a6c9329ac4bc9b5'],
  ['Adler-32', 'adler32', 'createAdler32'],
  ['XXH3-64', 'xxh3_64', 'createXXHash3'],
  ['XXH3-128', 'xxh3_128', 'createXXHash128'],
  ['XXH32', 'xxh32', 'createXXHash32'],
  ['XXH64', 'xxh64', 'createXXHash64'],
];

/** Named "function: library". Each resolves to a hash function, or to nothing if it cannot run. */
export const contenders = {
  ...Object.fromEntries(
    [...HASHES, ...CHECKSUMS].flatMap(([name, exported, ...call]) => [
      [`${name}: hashlanes`, ours(exported)],
      [`${name}: hash-wasm`, hashWasm(...call)],
    ]),
  ),
  'KT128: hashlanes': ours('kt128'),
  'KT128: @noble/hashes': async () => (await import('@noble/hashes/sha3-addons.js')).kt128,
  'SHAKE128: node:crypto': native('shake128', { outputLength: 32 }),
  'BLAKE2bp: hashlanes': ours('blake2bp'),
  'BLAKE2sp: hashlanes': ours('blake2sp'),
  'SHA-256: node:crypto': native('sha256'),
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

const besideHashWasm = ([name]) => [name, `${name}: hash-wasm`];

/** Each row has one of our functions, and the contender to compare it with. */
export const LONG_MESSAGES = [
  ['KT128', 'KT128: @noble/hashes'],
  ['KT128', 'SHAKE128: node:crypto'],
  ['BLAKE2bp', 'BLAKE2b: hash-wasm'],
  ['BLAKE2sp', 'BLAKE2s: hash-wasm'],
  ['BLAKE-256', 'BLAKE-256: @noble/hashes'],
  ['BLAKE-512', 'BLAKE-512: @noble/hashes'],
  // These have no serious peer in JavaScript, so hash-wasm's BLAKE2b is the yardstick.
  ...[
    'Skein-512',
    'Skein-256',
    'Skein-1024',
    'LSH-256',
    'LSH-512',
    'Grøstl-256',
    'Grøstl-512',
    'RFSB-509',
    'ARIRANG-256',
    'FSB-256',
  ].map((name) => [name, 'BLAKE2b: hash-wasm']),
];

export const SHORT_MESSAGES = ['BLAKE2b', 'SHA3-256', 'Keccak-256', 'BLAKE2s', 'SHA-256'].map(
  (name) => besideHashWasm([name]),
);

const isCommon = ([name]) => /^(BLAKE3|BLAKE2b|SHA-256|SHA-512|SHA-1|SHA3-256|MD5)$/.test(name);

export const COMMON_HASHES = HASHES.filter(isCommon).map(besideHashWasm);
export const EVERYDAY_HASHES = HASHES.filter((row) => !isCommon(row)).map(besideHashWasm);
export const EVERYDAY_CHECKSUMS = CHECKSUMS.map(besideHashWasm);
