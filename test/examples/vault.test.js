// The guide to keys in a browser, as printed: its page in Chromium and Firefox, and its server here.
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchChromiumByPuppeteer, launchFirefox, serve } from '../support/browsers.js';
import { pattern } from '../support/bytes.js';
import { namedBlocksOf } from '../support/manual.js';
import { root } from '../support/node.js';

const blocks = namedBlocksOf('docs/guides/browser-keys.md');
const FIRST = { memoryKiB: 19_456, passes: 2, parallelism: 1 };
const HIGHER = { memoryKiB: 32_768, passes: 3, parallelism: 2 };
const TEXT = 'what the user keeps in the vault';

const site = mkdtempSync(join(tmpdir(), 'hashlanes-vault-'));
afterAll(() => rmSync(site, { recursive: true }));
mkdirSync(join(site, 'node_modules'));
symlinkSync(root, join(site, 'node_modules/hashlanes'));
cpSync(join(root, 'dist/web'), join(site, 'web'), { recursive: true });
writeFileSync(join(site, 'vault.js'), blocks.vault);
writeFileSync(join(site, 'node_modules/server.mjs'), blocks['vault-server']);
writeFileSync(
  join(site, 'index.html'),
  '<!doctype html><script type="importmap">{ "imports": { "hashlanes": "/web/index.js" } }</script>',
);
const { createServer } = await import(join(site, 'node_modules/server.mjs'));

/** Runs in the page. Sign-up encrypts the text, and every other step decrypts it. */
async function step(costs, method, args, text) {
  const { createVault, decrypt, encrypt } = await globalThis.load('/vault.js');
  const call =
    (name) =>
    async (...given) => {
      const { result, error } = JSON.parse(
        await globalThis.callServer(name, JSON.stringify(given)),
      );
      if (error) throw new Error(error);
      return result;
    };
  const vault = createVault(new Proxy({}, { get: (_, name) => call(name) }), costs);
  const result = await vault[method](...args).catch((error) => error);
  if (result instanceof Error) return result.code ?? result.message;
  if (method === 'replaceRecoveryCode') return result;
  if (method !== 'signUp') return new TextDecoder().decode(await decrypt(result, globalThis.data));
  globalThis.data = await encrypt(result.dataKey, new TextEncoder().encode(text));
  return result.recoveryCode;
}

test('no block is without a test', () => {
  expect(Object.keys(blocks)).toEqual(['vault', 'vault-server']);
});

test("an unknown user's parameters are steady, and look like a real user's", () => {
  const parametersOf = (...args) =>
    createServer(new Map(), pattern(32), FIRST).getParameters(...args);
  const all = [
    ['eve', 'password'],
    ['eve', 'password'],
    ['eve', 'recovery'],
    ['bob', 'password'],
  ].map((args) => parametersOf(...args));
  expect(all[1]).toBe(all[0]);
  expect(new Set(all).size).toBe(3);
  for (const one of all) expect(one).toMatch(/^\$argon2id\$v=19\$m=19456,t=2,p=1\$[\w+/]{22}$/);
});

test('the server stores no damaged lock', () => {
  const server = createServer(new Map(), pattern(32), FIRST);
  const [wrappedKey, login] = [40, 32].map((length) => Buffer.alloc(length).toString('base64'));
  const lock = { parameters: server.getParameters('ada', 'password'), wrappedKey, login };
  for (const part of Object.keys(lock))
    for (const value of [undefined, ''])
      expect(() =>
        server.signUp('ada', { password: { ...lock, [part]: value }, recovery: lock }),
      ).toThrow();
  expect(() => server.signUp('ada', { password: lock, recovery: lock })).not.toThrow();
});

describe.each([
  ['Chromium', launchChromiumByPuppeteer, 'CRYPTO_UNAVAILABLE'],
  ['Firefox', launchFirefox, 'made'],
])('in %s', (_, launch, aes192) => {
  const users = new Map();
  const server = createServer(users, pattern(32), FIRST);
  const sent = [];
  let page;
  beforeAll(async () => {
    const [host, browser] = await Promise.all([serve(site), launch()]);
    page = await browser.newPage();
    await page.goto(`${host.url}index.html`);
    // Vitest would rewrite an import() in a function of this file.
    await page.evaluate('globalThis.load = (name) => import(name)');
    await page.exposeFunction('callServer', (name, args) => {
      sent.push(args);
      try {
        return JSON.stringify({ result: server[name](...JSON.parse(args)) });
      } catch ({ message }) {
        return JSON.stringify({ error: message });
      }
    });
    return () => Promise.all([browser.close(), host.close()]);
  }, 120_000);
  const at = (costs, method, ...args) => page.evaluate(step, costs, method, args, TEXT);
  const WRONG = 'Wrong name or password';

  test('the data stays readable after every step', async () => {
    const code = await at(FIRST, 'signUp', 'ada', 'pässword 1');
    expect(await at(FIRST, 'logIn', 'ada', 'pässword 1'.normalize('NFD'))).toBe(TEXT);
    expect(await at(FIRST, 'logIn', 'ada', 'wrong')).toBe(WRONG);
    expect(await at(FIRST, 'logIn', 'nobody', 'pässword 1')).toBe(WRONG);
    expect(await at(FIRST, 'signUp', 'ada', 'a thief')).toBe('That name is taken');

    expect(await at(FIRST, 'changePassword', 'ada', 'wrong', 'pässword 2')).toBe(WRONG);
    expect(await at(FIRST, 'changePassword', 'ada', 'pässword 1', 'pässword 2')).toBe(TEXT);
    expect(await at(FIRST, 'logIn', 'ada', 'pässword 1')).toBe(WRONG);

    // A page that still has the first costs does not lower them again.
    for (const costs of [HIGHER, HIGHER, FIRST]) {
      expect(await at(costs, 'logIn', 'ada', 'pässword 2')).toBe(TEXT);
      expect(users.get('ada').password.parameters).toContain('m=32768,t=3,p=2');
    }

    expect(await at(HIGHER, 'recover', 'ada', '0'.repeat(32), 'pässword 3')).toBe(WRONG);
    const typed = ` ${code.toUpperCase().replace(/.{4}(?=.)/g, '$&-')}\r\n`;
    expect(await at(HIGHER, 'recover', 'ada', typed, 'pässword 3')).toBe(TEXT);
    expect(await at(HIGHER, 'logIn', 'ada', 'pässword 3')).toBe(TEXT);
    expect(await at(HIGHER, 'logIn', 'ada', 'pässword 2')).toBe(WRONG);
    expect(sent.join()).not.toMatch(new RegExp(`ssword \\d|${code}`));

    expect(await at(HIGHER, 'recover', 'ada', code.slice(1), 'pässword 4')).toContain(
      '32 characters',
    );
    const newCode = await at(HIGHER, 'replaceRecoveryCode', 'ada', 'pässword 3');
    expect(await at(HIGHER, 'recover', 'ada', code, 'pässword 3')).toBe(WRONG);
    expect(await at(HIGHER, 'recover', 'ada', newCode, 'pässword 3')).toBe(TEXT);
    const costsOf = (user) =>
      createServer(users, pattern(32), HIGHER).getParameters(user, 'recovery').split('$')[3];
    expect(costsOf('ada')).toBe(costsOf('nobody'));

    const lock = users.get('ada').password;
    lock.parameters = lock.parameters.replace('m=32768', 'm=64');
    expect(await at(HIGHER, 'logIn', 'ada', 'pässword 3')).toBe('COST_TOO_LOW');
  }, 120_000);

  test('a key that the browser refuses fails by name, before any hashing', async () => {
    const outcome = await page.evaluate(async () => {
      const { createKeyParameters, deriveKeys } = await globalThis.load('hashlanes');
      let hasHashed = false;
      const onProgress = () => {
        hasHashed = true;
      };
      const keys = deriveKeys(
        'pw',
        createKeyParameters(),
        { vault: { name: 'AES-GCM', length: 192 } },
        { onProgress },
      );
      return [
        await keys.then(
          () => 'made',
          (error) => error.code,
        ),
        hasHashed,
      ];
    });
    expect(outcome).toEqual([aes192, aes192 === 'made']);
  });
});
