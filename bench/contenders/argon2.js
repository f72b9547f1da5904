// Argon2id through each library's public call. Every contender loads its library only when asked,
// so that a first call can be timed with the loading included.
const password = 'correct horse battery staple';
const passwordBytes = new TextEncoder().encode(password);
const salt = new TextEncoder().encode('sixteen byte slt');

const inNode = typeof process === 'object';

/** A peer's .wasm file, by the quickest way that the platform has. */
async function instantiate(path, imports) {
  if (!inNode) return WebAssembly.instantiateStreaming(fetch(`/${path}`), imports);
  const { readFile } = await import('node:fs/promises');
  const bytes = await readFile(new URL(`../node_modules/${path}`, import.meta.url));
  return WebAssembly.instantiate(bytes, imports);
}

export const wasmFiles = ['@phi-ag/argon2/dist/argon2.wasm', 'argon2id/dist/simd.wasm'];

export const cases = {
  '64 MiB, t=3, p=1': { memoryKiB: 65_536, passes: 3, parallelism: 1 },
  '64 MiB, t=3, p=4': { memoryKiB: 65_536, passes: 3, parallelism: 4 },
  '19 MiB, t=2, p=1': { memoryKiB: 19_456, passes: 2, parallelism: 1 },
};

/** The names that the three bindings of the reference library share. */
const referenceNames = ({ memoryKiB, passes, parallelism }) => ({
  memoryCost: memoryKiB,
  timeCost: passes,
  parallelism,
});

/** For a first call, a page gets what a bundler leaves of the library when only these calls are used. */
export const OUR_CALLS = 'argon2id, warmUp';
export const importAsShipped = () => (inNode ? import('hashlanes') : import('/ours.js'));

/** Each takes a case and resolves to the call to time, or to nothing if it cannot run the case. */
export const contenders = {
  async hashlanes(costs, importOurs = () => import('hashlanes')) {
    const { argon2id } = await importOurs();
    return () => argon2id(password, salt, costs);
  },

  async '@phi-ag/argon2'(costs) {
    const argon2 = inNode
      ? await (await import('@phi-ag/argon2/node')).default()
      : await (await import('@phi-ag/argon2/fetch')).default(`/${wasmFiles[0]}`);
    return () => argon2.hash(password, { ...referenceNames(costs), salt, hashLength: 32 }).hash;
  },

  async 'libsodium-wrappers-sumo'({ memoryKiB, passes, parallelism }) {
    if (parallelism > 1) return undefined;
    const { default: sodium } = await import('libsodium-wrappers-sumo');
    await sodium.ready;
    const algorithm = sodium.crypto_pwhash_ALG_ARGON2ID13;
    return () => sodium.crypto_pwhash(32, password, salt, passes, memoryKiB * 1024, algorithm);
  },

  async argon2id({ memoryKiB: memorySize, passes, parallelism }) {
    const { default: setUp } = await import('argon2id/lib/setup.js');
    const hash = await setUp((imports) => instantiate(wasmFiles[1], imports));
    const options = { password: passwordBytes, salt, memorySize, passes, parallelism };
    return () => hash({ ...options, tagLength: 32 });
  },

  async 'hash-wasm'({ memoryKiB: memorySize, passes: iterations, parallelism }) {
    const { argon2id } = await import('hash-wasm');
    const options = { password, salt, memorySize, iterations, parallelism };
    return () => argon2id({ ...options, hashLength: 32, outputType: 'binary' });
  },

  async 'argon2 (native)'(costs) {
    const { hash } = await import('argon2');
    return () => hash(password, { ...referenceNames(costs), salt: Buffer.from(salt), raw: true });
  },

  async 'node:crypto (native)'({ memoryKiB: memory, passes, parallelism }) {
    const argon2 = (await import('node:util')).promisify((await import('node:crypto')).argon2);
    const options = { message: password, nonce: salt, memory, passes, parallelism, tagLength: 32 };
    return () => argon2('argon2id', options);
  },

  async '@node-rs/argon2 (native)'(costs) {
    const { hashRaw } = await import('@node-rs/argon2');
    return () => hashRaw(password, { ...referenceNames(costs), salt, outputLen: 32 });
  },
};
