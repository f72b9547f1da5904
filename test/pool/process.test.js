// Whole Node processes. Each is killed before the idle timeout, so a worker that holds it open fails.
import { describe, expect, test } from 'vitest';
import { runModule, runNode } from '../support/node.js';
import { ENDLESS, MODES } from '../support/setups.js';

const LOGIN = `h.hashPassword('pw', { memoryKiB: 8192 }).then((s) => h.verifyPassword(s, 'pw'))`;
/** Without a worker that is ready, so quick a login would run on the calling thread. */
const LOGIN_AND_MODE = `await h.runtimeInfo(); console.log(await ${LOGIN}, (await h.runtimeInfo()).mode)`;

test.each(MODES)('$mode: it exits when idle, and not before a result', async ({ threads }) => {
  // No top-level await, and a pause in which nothing but a timer keeps it alive.
  const source = `
    h.configure({ threads: ${threads} });
    ${LOGIN}.then(() => setTimeout(() => ${LOGIN}.then(console.log), 50));`;
  expect(await runModule(source)).toBe('true');
});

test.each([
  ['warmUp', 'await h.warmUp()'],
  ['runtimeInfo', 'await h.runtimeInfo()'],
  ['shutdown', `await ${LOGIN}; await h.shutdown()`],
  ['configure', `await ${LOGIN}; h.configure({ threads: 4 })`],
  [
    'a shutdown from within createWorker',
    `const { Worker } = await import('node:worker_threads');
    const createWorker = () => (h.shutdown(), new Worker('./dist/worker/node.cjs', { execArgv: [] }));
    h.configure({ createWorker });
    await h.runtimeInfo()`,
  ],
  [
    'an abort',
    `await h.argon2id('', 'saltsalt', { ...${JSON.stringify(ENDLESS)}, signal: AbortSignal.timeout(300) }).catch(() => {})`,
  ],
  [
    'an abort before the worker starts',
    `const c = new AbortController(); const p = h.hashPassword('', { signal: c.signal }); c.abort(); await p.catch(() => {})`,
  ],
])('it exits after %s', async (_, source) => {
  expect(await runModule(`${source}; console.log('end')`)).toBe('end');
});

test('where workers are denied, jobs run inline', async () => {
  const flag = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission';
  const source = `h.configure({ threads: 2 }); ${LOGIN_AND_MODE}`;
  expect(await runModule(source, [flag, '--allow-fs-read=*'])).toBe('true inline');
});

test('without SharedArrayBuffer, each job runs on one worker', async () => {
  const source = `await import('node:worker_threads'); delete globalThis.SharedArrayBuffer; h.configure({ threads: 2 }); ${LOGIN_AND_MODE}`;
  expect(await runModule(source)).toBe('true worker');
});

test('so it does in an engine whose WebAssembly has no shared memory', async () => {
  const source = `
    const { Module } = WebAssembly;
    const isShared = (bytes) => Buffer.from(bytes).includes('memory\\x02\\x03');
    WebAssembly.Module = function (bytes) { return new Module(isShared(bytes) ? [] : bytes); };
    h.configure({ threads: 2 }); ${LOGIN_AND_MODE}`;
  expect(await runModule(source)).toBe('true worker');
});

test('an engine without SIMD gets the scalar build', async () => {
  const source = `
    import { buildsInUse } from './dist/node/testing.js';
    WebAssembly.validate = () => false;
    console.log(await ${LOGIN}, (await h.runtimeInfo()).simd, ...buildsInUse())`;
  expect(await runModule(source)).toBe('true false argon2.scalar');
});

test('without WebAssembly, the import works and calls say what is missing', async () => {
  const source = `
    delete globalThis.WebAssembly;
    const { code, message } = await h.hashPassword('pw').catch((error) => error);
    console.log(code, message, '|', (await h.runtimeInfo()).reason)`;
  expect(await runModule(source)).toMatch(
    /^WASM_UNAVAILABLE hashPassword: .*no WebAssembly.*\|.*no WebAssembly/,
  );
});

test('and so they do when the queue is full as well', async () => {
  const source = `
    delete globalThis.WebAssembly;
    h.configure({ threads: 1, maxQueue: 1 });
    const calls = [1, 2, 3, 4].map(() => h.hashPassword('pw').catch(({ code }) => code));
    console.log(...new Set(await Promise.all(calls)))`;
  expect(await runModule(source)).toBe('WASM_UNAVAILABLE');
});

test('without crypto, hashPassword names that as the cause', async () => {
  const source = `
    delete globalThis.crypto;
    console.log(await h.hashPassword('pw').catch(({ code, message }) => code + ' ' + message))`;
  expect(await runModule(source)).toMatch(/^CRYPTO_UNAVAILABLE hashPassword: .*no global crypto/);
});

describe("under an application's mocked timers", () => {
  const MOCK = `require('node:test').mock.timers.enable();`;
  const LOAD = `const h = require('./dist/node/index.cjs');`;

  test('workers start, also if the mock came before the package', async () => {
    const source = `${MOCK} ${LOAD} h.runtimeInfo().then(() => ${LOGIN}).then(console.log)`;
    expect(await runNode(['-e', source])).toBe('true');
  });

  test('so does a job on the calling thread', async () => {
    expect(await runNode(['-e', `${MOCK} ${LOAD} ${LOGIN}.then(console.log)`])).toBe('true');
  });

  test('a failed login waits and then ends, if it came after', async () => {
    const policy = `h.createPasswords({ costs: { memoryKiB: 32 }, minimumFailureMs: 100 })`;
    const source = `${LOAD} ${MOCK} ${policy}.verify(null, 'pw').then(console.log)`;
    expect(await runNode(['-e', source])).toBe('false');
  });

  test('inline jobs go on, if it came after', async () => {
    const source = `${LOAD} ${MOCK} h.configure({ threads: 0 }); ${LOGIN}.then(console.log)`;
    expect(await runNode(['-e', source])).toBe('true');
  });
});

test('errors keep their codes where Error.prototype is frozen', async () => {
  const source = `
    Object.freeze(Error.prototype);
    const { name, code } = await h.verifyPassword('no hash', 'pw').catch((error) => error);
    console.log(name, code)`;
  expect(await runModule(source)).toBe('HashlanesError MALFORMED_HASH');
});

test('a stored hash is read whatever has been added to Object.prototype', async () => {
  const source = `
    Object.assign(Object.prototype, { t() {}, data() {} });
    console.log(await ${LOGIN})`;
  expect(await runModule(source)).toBe('true');
});

test('where MessageChannel throws, as in Next.js middleware, the web entry runs inline', async () => {
  const source = `
    import * as h from './dist/web/index.js';
    globalThis.MessageChannel = function () { throw new Error('not supported'); };
    console.log(await ${LOGIN}, (await h.hashStream(h.kt128, new Uint8Array(2e7))).length, (await h.runtimeInfo()).mode)`;
  expect(await runNode(['--input-type=module', '-e', source])).toBe('true 32 inline');
});

test("onJob runs in its own call's context, and the pool keeps no call's store alive", async () => {
  const source = `
    import { AsyncLocalStorage } from 'node:async_hooks';
    const storage = new AsyncLocalStorage();
    const [seen, stores] = [[], []];
    h.configure({ threads: 2, onJob: () => seen.push(storage.getStore()?.id) });
    function request(id) {
      const store = { id };
      stores.push(new WeakRef(store));
      return new Promise((resolve) => storage.run(store, () => h.hashPassword('pw', { memoryKiB: 4096 }).then(() => resolve())));
    }
    for (const id of [1, 2, 3]) await request(id);
    await new Promise((resolve) => setTimeout(resolve, 200));
    gc();
    console.log(seen.join(), stores.filter((store) => store.deref()).length);`;
  expect(await runModule(source, ['--expose-gc'])).toBe('1,2,3 0');
});

test('all hashes of a thread share one memory, and a worker without one leaves its work to the caller', async () => {
  const worker = `WebAssembly.Memory = null; require('./dist/worker/node.cjs')`;
  const source = `
    import { Worker } from 'node:worker_threads';
    let memories = 0;
    WebAssembly.Memory = new Proxy(WebAssembly.Memory, { construct: (Memory, args) => (memories++, new Memory(...args)) });
    h.configure({ threads: 2, createWorker: () => new Worker(${JSON.stringify(worker)}, { eval: true, execArgv: [] }) });
    const bytes = new Uint8Array(3e6);
    for (const hash of [h.sha256, h.blake3, h.crc32, h.kt128]) {
      const isSame = h.timingSafeEqual(await h.hashFile(hash, new Blob([bytes])), hash(bytes));
      if (!isSame) console.log(hash.name);
    }
    console.log(memories, h.toHex(await h.pbkdf2(h.sha1, 'password', 'salt', { iterations: 2 })));`;
  // The key is from RFC 6070.
  expect(await runModule(source)).toBe('1 ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957');
});
