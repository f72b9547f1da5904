// scrypt, bcrypt and PBKDF2 through each library's public call.
const password = 'correct horse battery staple';
const salt = 'sixteen byte slt';

async function nodeCrypto(name, ...args) {
  const [crypto, { promisify }] = await Promise.all([import('node:crypto'), import('node:util')]);
  const derive = promisify(crypto[name]);
  return () => derive(password, salt, ...args);
}

const scrypt = {
  async hashlanes(costs) {
    const { scrypt } = await import('hashlanes');
    return () => scrypt(password, salt, costs);
  },
  'node:crypto': (costs) => nodeCrypto('scrypt', 32, { ...costs, maxmem: 2 ** 30 }),
  async 'hash-wasm'({ N: costFactor, r: blockSize, p: parallelism }) {
    const { scrypt } = await import('hash-wasm');
    const options = { password, salt, costFactor, blockSize, parallelism };
    return () => scrypt({ ...options, hashLength: 32, outputType: 'binary' });
  },
  async '@noble/hashes'(costs) {
    const { scrypt } = await import('@noble/hashes/scrypt.js');
    return () => scrypt(password, salt, { ...costs, dkLen: 32 });
  },
};

/** Not every library takes a salt for bcrypt, so each checks the right password against one row. */
async function checkingBcrypt({ cost: costFactor, calls = 1 }, verify) {
  const stored = await (await import('hash-wasm')).bcrypt({ password, salt, costFactor });
  return async () => {
    const answers = await Promise.all(Array.from({ length: calls }, () => verify(stored)));
    if (!answers.every(Boolean)) throw new Error('bcrypt refused the right password.');
    return [];
  };
}

const bcrypt = {
  async hashlanes(costs) {
    const { verifyPassword } = await import('hashlanes');
    const { bcryptFormats: formats } = await import('hashlanes/formats');
    return checkingBcrypt(costs, (stored) => verifyPassword(stored, password, { formats }));
  },
  async 'hashlanes/compat/bcrypt'(costs) {
    const { compare } = await import('hashlanes/compat/bcrypt');
    return checkingBcrypt(costs, (stored) => compare(password, stored));
  },
  async 'bcrypt (native)'(costs) {
    const { compare } = await import('bcrypt');
    return checkingBcrypt(costs, (stored) => compare(password, stored));
  },
  async 'hash-wasm'(costs) {
    const { bcryptVerify } = await import('hash-wasm');
    return checkingBcrypt(costs, (hash) => bcryptVerify({ password, hash }));
  },
};

const HASH_WASM_CALLS = {
  sha256: ['createSHA256'],
  sha3_256: ['createSHA3', 256],
  blake2b: ['createBLAKE2b'],
};

const pbkdf2 = {
  async hashlanes({ hash, iterations, wantsProgress }) {
    const hashlanes = await import('hashlanes');
    const onProgress = wantsProgress ? () => {} : undefined;
    const options = { iterations, outputLength: 32, onProgress };
    return () => hashlanes.pbkdf2(hashlanes[hash], password, salt, options);
  },
  'node:crypto': ({ hash, iterations }) => nodeCrypto('pbkdf2', iterations, 32, hash),
  async 'hash-wasm'({ hash, iterations }) {
    const hashWasm = await import('hash-wasm');
    const [create, ...args] = HASH_WASM_CALLS[hash];
    const options = { password, salt, iterations, hashFunction: hashWasm[create](...args) };
    return () => hashWasm.pbkdf2({ ...options, hashLength: 32, outputType: 'binary' });
  },
  async '@noble/hashes'({ hash, iterations }) {
    const { pbkdf2 } = await import('@noble/hashes/pbkdf2.js');
    const sha2 = await import('@noble/hashes/sha2.js');
    return () => pbkdf2(sha2[hash], password, salt, { c: iterations, dkLen: 32 });
  },
};

/** By scheme and then by library. Each takes the costs, and resolves to the call to time. */
export const contenders = { scrypt, bcrypt, pbkdf2 };
