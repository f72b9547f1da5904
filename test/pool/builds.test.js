// Choosing a build, and dropping one that goes wrong.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { chooseBuild } from '../../dist/node/testing.js';
import { packWasm } from '../../scripts/pack-wasm.js';
import { unpack } from '../../src/ts/wasm/packings/split.ts';
import { pattern } from '../support/bytes.js';
import { root, runModule } from '../support/node.js';

const BUILDS = [
  { name: 'k.simd', needs: ['simd', 'fastShuffles'] },
  { name: 'k.few-shuffles', needs: ['simd'] },
  { name: 'k.scalar', needs: [] },
];

test.each([
  [['simd', 'fastShuffles'], [], undefined, 'k.simd'],
  [['simd'], [], undefined, 'k.few-shuffles'],
  [['fastShuffles'], [], undefined, 'k.scalar'],
  [['simd', 'fastShuffles'], [0], undefined, 'k.few-shuffles'],
  [['simd', 'fastShuffles'], [0, 1, 2], undefined, 'k.scalar'],
  [['simd'], [], '.simd', 'k.simd'],
  [['simd'], [0], '.simd', 'k.few-shuffles'],
  [['simd'], [], '.relaxed', 'k.few-shuffles'],
])(
  'with the traits %j, %j distrusted and %s forced, the choice is %s',
  (traits, faulty, forced, name) => {
    const conditions = {
      has: (trait) => traits.includes(trait),
      distrusted: faulty.map((i) => BUILDS[i]),
      forced,
    };
    expect(chooseBuild(BUILDS, conditions).name).toBe(name);
  },
);

test('every module, and bytes that end anywhere, come back from their packed text', () => {
  const modules = readdirSync(join(root, 'wasm')).filter((file) => file.endsWith('.wasm'));
  const cutOff = Array.from({ length: 256 }, (_, last) => Buffer.of(...pattern(300), 0x41, last));
  for (const bytes of [...modules.map((file) => readFileSync(join(root, 'wasm', file))), ...cutOff])
    expect(bytes.equals(unpack(packWasm(bytes)))).toBe(true);
});

/** Argon2's first two builds on this processor. */
const [FIRST, SECOND] =
  (await runModule('console.log(process.arch)')) === 'x64'
    ? ['simd', 'few-shuffles']
    : ['arm64', 'simd'];

/** From the test suite of Argon2's reference implementation. */
const STORED =
  '$argon2id$v=19$m=65536,t=2,p=1$c29tZXNhbHQ$CTFhFdXPJO1aFaMaO6Mm5c8y7cJHAph8ArZWb2GRPPc';

/** Makes the first `count` modules on a thread skip some of their work once they are hot. */
const miscompiling = (count) => `
  const { Instance } = WebAssembly, modules = [];
  WebAssembly.Instance = function (module, imports) {
    const { exports } = new Instance(module, imports);
    if (!modules.includes(module)) modules.push(module);
    let calls = 0;
    const isFaulty = modules.indexOf(module) < ${count};
    const kdf_work = (...args) => (isFaulty && ++calls > 50 && args[1] % 4 === 2 ? 1 : exports.kdf_work(...args));
    return { exports: { ...exports, kdf_work } };
  };`;

describe.each([
  ['on a worker', 1],
  ['inline', 0],
])('a kernel that goes wrong %s', (_, threads) => {
  async function logIn(count) {
    const inWorker = JSON.stringify(`${miscompiling(count)}; require('./dist/worker/node.cjs')`);
    const source = `
      import { Worker } from 'node:worker_threads';
      import { buildsInUse } from './dist/node/testing.js';
      ${miscompiling(count)}
      h.configure({ threads: ${threads}, createWorker: () => new Worker(${inWorker}, { eval: true, execArgv: [] }) });
      const fractions = [];
      const answer = await h.verifyPassword('${STORED}', 'password', { onProgress: (one) => fractions.push(one) }).catch(({ code }) => code);
      console.log(JSON.stringify({ answer, fractions, builds: buildsInUse(), ...(await h.runtimeInfo()) }));`;
    return JSON.parse(await runModule(source));
  }

  test('is dropped, and the job is redone on the next build', async () => {
    const { fractions, ...result } = await logIn(1);
    expect(result).toMatchObject({
      answer: true,
      builds: [`argon2.${SECOND}`],
      completed: 1,
      reason: expect.stringContaining(`the build argon2.${FIRST} gave a wrong answer`),
    });
    expect(fractions).toEqual([...new Set(fractions)].sort((a, b) => a - b));
  });

  test('in every build gives an error, and no answer', async () => {
    expect(await logIn(Infinity)).toMatchObject({ answer: 'WASM_UNAVAILABLE', failed: 1 });
  });
});

// bcrypt's known answer rewrites only the start of the cipher's state, and must still depend on the rest.
test.each([0, 1, 2, 3])(
  "a wrong word in bcrypt's S-box %i gives an error, and no hash",
  async (box) => {
    const source = `
    import { hashSync } from 'hashlanes/compat/bcrypt';
    const { Instance } = WebAssembly;
    WebAssembly.Instance = function (module, imports) {
      const instance = new Instance(module, imports);
      const words = new Uint32Array(imports.env.memory.buffer);
      const firstSubkey = words.indexOf(0x243f6a88);
      words[firstSubkey + 18 + 256 * ${box} + 255] ^= 1;
      return instance;
    };
    try {
      console.log(hashSync('password', 4));
    } catch ({ code }) {
      console.log(code);
    }`;
    expect(await runModule(source)).toBe('WASM_UNAVAILABLE');
  },
);
