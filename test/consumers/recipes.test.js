// The recipes of docs/reference/recipes.md, as they stand there, against the packages that they are for.
import { createHash, createHmac, hkdfSync, pbkdf2Sync } from 'node:crypto';
import nativeArgon2 from 'argon2';
import nativeBcrypt from 'bcrypt';
import { betterAuth } from 'better-auth';
import { memoryAdapter } from 'better-auth/adapters/memory';
import * as ethers from 'ethers';
import { argon2i, argon2id, configure, runtimeInfo, verifyPassword } from 'hashlanes';
import kdbxweb from 'kdbxweb';
import sodium from 'libsodium-wrappers-sumo';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { hex, pattern } from '../support/bytes.js';
import { recipesOf } from './support.js';

const PASSWORD = 'a pässword of some length';

const { names, recipe } = recipesOf('docs/reference/recipes.md');

test('no recipe is without a test', () => {
  expect(names).toEqual([
    's3',
    'noble',
    'better-auth',
    'ethers',
    'kdbxweb',
    'libsodium',
    'bitwarden',
  ]);
});

test("noble's HKDF over our SHA-256 is node:crypto's", async () => {
  const { deriveKey } = await recipe('noble');
  const inputs = [pattern(40), pattern(16), pattern(5)];
  expect(hex(deriveKey(...inputs))).toBe(hex(new Uint8Array(hkdfSync('sha256', ...inputs, 32))));
});

describe('better-auth', () => {
  const ORIGIN = 'http://localhost';
  const [OLD_USER, NEW_USER] = ['old@example.com', 'new@example.com'];
  const DECOMPOSED = PASSWORD.normalize('NFD');

  /** Straight to its handler, with no socket. */
  function post(auth, path, body) {
    const headers = { 'Content-Type': 'application/json', Origin: ORIGIN };
    const init = { method: 'POST', headers, body: JSON.stringify(body) };
    return auth.handler(new Request(`${ORIGIN}/api/auth/${path}/email`, init));
  }
  const signUp = (auth, email, password) => post(auth, 'sign-up', { name: 'A', email, password });
  const signIn = (auth, email, password) => post(auth, 'sign-in', { email, password });

  /** The recipe's service, over a database in which plain better-auth has signed a user up. */
  async function takeOver() {
    const tables = { user: [], account: [], session: [], verification: [] };
    const options = {
      baseURL: ORIGIN,
      secret: hex(pattern(32)),
      database: memoryAdapter(tables),
      emailAndPassword: { enabled: true },
      logger: { disabled: true },
      telemetry: { enabled: false },
    };
    expect((await signUp(betterAuth(options), OLD_USER, PASSWORD)).status).toBe(200);
    const { createAuth } = await recipe('better-auth');
    return {
      auth: createAuth(options),
      tables,
      rows: () => tables.account.map((row) => row.password),
    };
  }

  test('its own scrypt user logs in, and is upgraded once', async () => {
    const { auth, rows } = await takeOver();
    expect((await signUp(auth, NEW_USER, 'another password')).status).toBe(200);
    const [scryptRow, otherRow] = rows();
    expect(scryptRow).toMatch(/^[\da-f]{32}:[\da-f]{128}$/);

    expect((await signIn(auth, OLD_USER, 'a wrong password')).status).toBe(401);
    expect(rows()).toEqual([scryptRow, otherRow]);

    expect((await signIn(auth, OLD_USER, DECOMPOSED)).status).toBe(200);
    const [upgraded] = rows();
    expect(await nativeArgon2.verify(upgraded, PASSWORD)).toBe(true);

    expect((await signIn(auth, OLD_USER, PASSWORD)).status).toBe(200);
    expect((await signIn(auth, OLD_USER, 'a wrong password')).status).toBe(401);
    expect(rows()).toEqual([upgraded, otherRow]);
  });

  test('an imported bcrypt user whose password NFKC would change logs in, twice', async () => {
    const { auth, tables, rows } = await takeOver();
    tables.account[0].password = nativeBcrypt.hashSync('pink-otter²', 4);
    for (const _ of [1, 2]) expect((await signIn(auth, OLD_USER, 'pink-otter²')).status).toBe(200);
    expect(await nativeArgon2.verify(rows()[0], 'pink-otter²')).toBe(true);
  });

  test('a new user gets Argon2id, and an unknown one 401 after a second', async () => {
    const { auth, rows } = await takeOver();
    const start = Date.now();
    expect((await signIn(auth, NEW_USER, PASSWORD)).status).toBe(401);
    expect(Date.now() - start).toBeGreaterThan(990);
    expect((await signUp(auth, NEW_USER, DECOMPOSED)).status).toBe(200);
    expect(rows()[1]).toMatch(/^\$argon2id\$v=19\$m=19456,t=2,p=1\$/);
    expect((await signIn(auth, NEW_USER, PASSWORD)).status).toBe(200);
  });

  test('overload is 503 for known, unknown and new users alike, until it has passed', async () => {
    const { auth, rows } = await takeOver();
    const { threads } = await runtimeInfo();
    configure({ threads: 1 });
    onTestFinished(() => configure({ threads }));

    // One job that lasts until it is aborted, and behind it the hundred that the recipe lets wait.
    const stopper = new AbortController();
    onTestFinished(() => stopper.abort());
    const endless = { memoryKiB: 64, passes: 2 ** 30, parallelism: 1, signal: stopper.signal };
    const occupy = () => argon2id('password', 'somesalt', endless).catch(() => {});
    const jobs = [occupy()];
    await expect.poll(runtimeInfo, { timeout: 10_000 }).toMatchObject({ running: 1 });
    jobs.push(...Array.from({ length: 100 }, occupy));

    for (const response of [
      await signIn(auth, OLD_USER, PASSWORD),
      await signIn(auth, NEW_USER, PASSWORD),
      await signUp(auth, NEW_USER, PASSWORD),
    ])
      expect([response.status, response.headers.get('Retry-After')]).toEqual([503, '1']);
    expect(rows()).toHaveLength(1);

    stopper.abort();
    await Promise.all(jobs);
    expect((await signIn(auth, OLD_USER, PASSWORD)).status).toBe(200);
  });
});

test('ethers opens its own wallet with our scrypt and Keccak, and we write one that it opens', async () => {
  const { address, privateKey } = new ethers.Wallet(`0x${hex(pattern(32))}`);
  const write = () =>
    ethers.encryptKeystoreJson({ address, privateKey }, PASSWORD, { scrypt: { N: 4096 } });
  const [theirs, digest] = [await write(), ethers.keccak256('0x616263')];
  await recipe('ethers');

  const { completed } = await runtimeInfo();
  const progress = [];
  const wallet = await ethers.Wallet.fromEncryptedJson(theirs, PASSWORD, (p) => progress.push(p));
  expect([wallet.address, progress.at(-1), ethers.keccak256('0x616263')]).toEqual([
    address,
    1,
    digest,
  ]);
  expect((await runtimeInfo()).completed).toBe(completed + 1);
  await expect(ethers.Wallet.fromEncryptedJson(theirs, 'wrong')).rejects.toThrow(
    'incorrect password',
  );
  // The synchronous call keeps ethers's own scrypt.
  expect(ethers.Wallet.fromEncryptedJsonSync(await write(), PASSWORD).address).toBe(address);

  const greedy = theirs.replace('"n":4096', `"n":${2 ** 24}`);
  await expect(ethers.Wallet.fromEncryptedJson(greedy, PASSWORD)).rejects.toMatchObject({
    code: 'COST_LIMIT',
  });
});

describe('kdbxweb', () => {
  const { Consts, Credentials, CryptoEngine, Int64, Kdbx, ProtectedValue, VarDictionary } = kdbxweb;

  async function nativeKey(
    password,
    salt,
    memoryCost,
    timeCost,
    hashLength,
    parallelism,
    type,
    version,
  ) {
    const options = { memoryCost, timeCost, hashLength, parallelism, type, version, raw: true };
    const key = await nativeArgon2.hash(Buffer.from(password), {
      ...options,
      salt: Buffer.from(salt),
    });
    return Uint8Array.from(key).buffer;
  }

  function writeVault(kdf, version) {
    const vault = Kdbx.create(new Credentials(ProtectedValue.fromString(PASSWORD)), 'Vault');
    vault.setKdf(Consts.KdfId[kdf]);
    const { UInt32, UInt64 } = VarDictionary.ValueType;
    vault.header.kdfParameters.set('V', UInt32, version);
    vault.header.kdfParameters.set('P', UInt32, 2);
    vault.header.kdfParameters.set('I', UInt64, Int64.from(3));
    vault
      .createEntry(vault.getDefaultGroup())
      .fields.set('Password', ProtectedValue.fromString('kept'));
    return vault.save();
  }

  // Every file is written with the native package's keys, before the recipe puts ours in their place.
  const KINDS = [
    ['Argon2d', 19],
    ['Argon2id', 19],
    ['Argon2d', 16],
  ];
  const files = {};
  beforeAll(async () => {
    CryptoEngine.setArgon2Impl(nativeKey);
    for (const kind of KINDS) files[kind] = await writeVault(...kind);
    CryptoEngine.setArgon2Impl(undefined);
  });

  test.for(KINDS)(
    'a KDBX 4 file with %s, version %i, opens with its password only',
    async (kind) => {
      const { openVault } = await recipe('kdbxweb');
      const vault = await openVault(files[kind], PASSWORD);
      expect(vault.versionMajor).toBe(4);
      expect(vault.getDefaultGroup().entries[0].fields.get('Password').getText()).toBe('kept');
      await expect(openVault(files[kind], 'wrong')).rejects.toMatchObject({ code: 'InvalidKey' });
    },
  );

  test('a file that asks for 3 GiB is refused', async () => {
    const { openVault } = await recipe('kdbxweb');
    const file = Buffer.from(files[KINDS[0]].slice(0));
    file.writeBigUInt64LE(3n << 30n, file.indexOf('\x01\0\0\0M\x08\0\0\0') + 9);
    // The header is followed by its SHA-256.
    const headerEnd = file.findIndex((_, end) =>
      createHash('sha256')
        .update(Buffer.from(files[KINDS[0]], 0, end))
        .digest()
        .equals(file.subarray(end, end + 32)),
    );
    createHash('sha256').update(file.subarray(0, headerEnd)).digest().copy(file, headerEnd);
    await expect(openVault(file.buffer, PASSWORD)).rejects.toMatchObject({ code: 'COST_LIMIT' });
  });
});

describe('libsodium', () => {
  beforeAll(() => sodium.ready);
  const salt = pattern(16);

  test.each([
    [16, 1, 8192],
    [32, 2, 1 << 20],
    [100, 3, 1_000_000],
  ])('crypto_pwhash of %i bytes, with opslimit %i and memlimit %i', async (length, ...limits) => {
    const { pwhash } = await recipe('libsodium');
    const args = [length, PASSWORD, salt, ...limits];
    expect(await pwhash(...args)).toEqual(
      sodium.crypto_pwhash(...args, sodium.crypto_pwhash_ALG_DEFAULT),
    );
  });

  test('its older algorithm is argon2i', async () => {
    expect(await argon2i(PASSWORD, salt, { memoryKiB: 64, passes: 3, parallelism: 1 })).toEqual(
      sodium.crypto_pwhash(32, PASSWORD, salt, 3, 65_536, sodium.crypto_pwhash_ALG_ARGON2I13),
    );
  });

  test('verifyPassword reads crypto_pwhash_str', async () => {
    const stored = sodium.crypto_pwhash_str(PASSWORD, 2, 65_536);
    expect(await verifyPassword(stored, PASSWORD)).toBe(true);
    expect(await verifyPassword(stored, 'wrong')).toBe(false);
  });
});

describe('Bitwarden-style keys', () => {
  const email = 'ada@example.com';

  test.each([
    ['PBKDF2', { iterations: 5000 }, () => pbkdf2Sync(PASSWORD, email, 5000, 32, 'sha256')],
    [
      'Argon2id',
      { memoryKiB: 1024, passes: 3, parallelism: 4 },
      () => {
        const salt = createHash('sha256').update(email).digest();
        return nativeArgon2.hash(PASSWORD, {
          salt,
          memoryCost: 1024,
          timeCost: 3,
          parallelism: 4,
          raw: true,
        });
      },
    ],
  ])('from %s', async (_, kdf, deriveMasterKey) => {
    const { deriveKeys } = await recipe('bitwarden');
    const masterKey = await deriveMasterKey();
    // node:crypto has no HKDF-Expand of its own. One block of it is this, by RFC 5869 section 2.3.
    const expand = (info) =>
      Uint8Array.from(createHmac('sha256', masterKey).update(`${info}\x01`).digest());
    expect(await deriveKeys(' Ada@Example.com ', PASSWORD, kdf)).toEqual({
      encryptionKey: expand('enc'),
      macKey: expand('mac'),
      loginHash: pbkdf2Sync(masterKey, PASSWORD, 1, 32, 'sha256').toString('base64'),
    });
  });
});
