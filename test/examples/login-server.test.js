import { execFileSync, spawnSync } from 'node:child_process';
import { pbkdf2Sync, scryptSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import native from 'argon2';
import bcrypt from 'bcrypt';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openAccounts } from '../../examples/login-server/accounts.js';
import { readTable } from '../../examples/login-server/table.js';
import { runtime } from '../../scripts/programs.js';
import { startLoginServer } from '../support/examples.js';
import { root } from '../support/node.js';

/** About eight gigabytes of work: seconds, on any machine. */
const SLOW_HASH = `$argon2id$v=19$m=8192,t=1024,p=1,keyid=MQ$c29tZXNhbHQ$${'A'.repeat(43)}`;

async function start(settings) {
  const server = await startLoginServer({ MINIMUM_FAILURE_MS: '0', ...settings });
  onTestFinished(server.close);
  const node = (...args) =>
    execFileSync(runtime('Node 24'), args, {
      cwd: root,
      env: server.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const query = `console.log(JSON.stringify(new sqlite.DatabaseSync(process.env.DATABASE).prepare(process.argv[1]).all(...process.argv.slice(2))))`;
  const sql = (...args) =>
    JSON.parse(node('-e', `const sqlite = require('node:sqlite'); ${query}`, ...args));
  const importUser = (...args) => node('examples/login-server/import.js', ...args);
  return {
    ...server,
    sql,
    importUser,
    importTable(text) {
      const file = `${server.env.DATABASE}.csv`;
      writeFileSync(file, text);
      return importUser(file);
    },
    hashes: () =>
      Object.fromEntries(sql('SELECT * FROM users').map(({ name, hash }) => [name, hash])),
  };
}

const CHEAP = { memoryCost: 1024, timeCost: 2, parallelism: 1 };
/** The start of a current row. Its keyid is in base64. */
const currentWith = (id) => `$argon2id$v=19$m=19456,t=2,p=1,keyid=${btoa(id).replace(/=+$/, '')}$`;

/** Accounts in this process, with one registered user and one imported one. */
async function accountsInMemory({ replaceHash, minimumFailureMs } = {}) {
  const rows = new Map([['imported', bcrypt.hashSync('right', 4)]]);
  const users = {
    findHash: (name) => rows.get(name),
    add: (name, hash) => rows.set(name, hash),
    replaceHash,
  };
  const accounts = openAccounts(users, { peppers: [{ id: '1', secret: 'x' }], minimumFailureMs });
  await accounts.register('known', 'right');
  return accounts;
}

test('a user registers once and logs in, under a pepper, with any text as a name', async () => {
  const { post, sql, env } = await start();
  const name = "Robert'); DROP TABLE users;--";
  const statuses = await Promise.all([0, 1, 2, 3].map(() => post('register', name, 'pe\u0301')));
  expect(statuses.sort()).toEqual([201, 409, 409, 409]);
  expect([
    await post('login', name, 'pé'),
    await post('login', name, 'pe'),
    await post('login', 'nobody', 'pé'),
  ]).toEqual([200, 401, 401]);

  const [user] = sql('SELECT * FROM users');
  expect(user.name).toBe(name);
  expect(user.hash).toContain(currentWith('1'));
  expect(await native.verify(user.hash, 'p\xe9')).toBe(false);
  expect(await native.verify(user.hash, 'p\xe9', { secret: Buffer.from(env.PEPPER) })).toBe(true);
});

test('a mixed table is imported, and only the right password upgrades each row', async () => {
  const { post, hashes, importTable, env, errors } = await start();
  const typed = 'pe\u0301';
  const rows = {
    bcrypt: bcrypt.hashSync(typed, 4),
    django: `pbkdf2_sha256$1000$somesalt$${pbkdf2Sync(typed, 'somesalt', 1000, 32, 'sha256').toString('base64')}`,
    werkzeug: `scrypt:1024:8:1$somesalt$${scryptSync(typed, 'somesalt', 64, { N: 1024 }).toString('hex')}`,
    argon2: await native.hash(typed, { ...CHEAP, memoryCost: 19_456 }),
  };
  const lines = Object.entries(rows).map(([name, hash], id) => `${id},${name},"${hash}"`);
  expect(importTable(['id,name,hash', ...lines].join('\n'))).toBe('Imported 4 of 4 users.\n');
  const logInAll = (password) =>
    Promise.all(Object.keys(rows).map((name) => post('login', name, password)));

  expect([await logInAll('wrong'), hashes()]).toEqual([[401, 401, 401, 401], rows]);
  expect(await logInAll(typed)).toEqual([200, 200, 200, 200]);
  const upgraded = hashes();
  for (const hash of Object.values(upgraded)) {
    expect(hash).toContain(currentWith('1'));
    expect(await native.verify(hash, 'p\xe9', { secret: Buffer.from(env.PEPPER) })).toBe(true);
  }
  expect([await logInAll(typed), hashes(), errors()]).toEqual([[200, 200, 200, 200], upgraded, '']);
});

test('an import names the lines that it cannot use, and keeps the rest', async () => {
  const { hashes, importTable, importUser } = await start();
  const hash = bcrypt.hashSync('right', 4);
  importUser('first', ` ${hash}\n`);
  const table = `name,hash
first,${hash}
cut,${hash.slice(0, 40)}
costly,"${SLOW_HASH.replace('8192', '4194304')}"
dear,${hash.replace('$04$', '$31$')}
unquoted,${SLOW_HASH}
,${hash}
none
padded\0,${hash}
last,${hash}`;
  expect(() => importTable(table)).toThrow(
    /line 2: .*taken.*\n.*line 3: .*cannot read.*\n.*line 4: .*maxMemoryKiB.*\n.*line 5: .*bcrypt.*\n.*line 6: .*quotes.*\n.*line 7: .*no name.*\n.*line 8: .*empty.*\n.*line 9: .*control/,
  );
  expect(Object.keys(hashes())).toEqual(['first', 'last']);
});

test.each(
  Object.entries({
    'a byte order mark and CRLF': '\ufeffname,hash\r\nZoë,"a,b"\r\n',
    'UTF-16 and tabs': Buffer.from('\ufeffname\thash\nZoë\ta,b', 'utf16le'),
    'semicolons and empty rows': ';\nname;hash\n\n;\nZoë;a,b;\n',
    'a title and other columns': 'Users\nPassword Hash,note,username\n"a,b","say ""x""\n,y",Zoë',
    'spaces around fields': 'name , hash\n Zoë , "a,b" ',
  }),
)('a table may have %s', (_, table) => {
  expect(readTable(Buffer.from(table))).toMatchObject([{ name: 'Zoë', hash: 'a,b', flaw: false }]);
});

test.each([
  ['Zoë,a', 'needs a header'],
  ['name,username,hash\na,b,c', 'one column "name"'],
  [Buffer.from('name,hash\nZoë,a', 'latin1'), 'not in UTF-8'],
])('the table %j is refused', (table, message) => {
  expect(() => readTable(Buffer.from(table))).toThrow(message);
});

test('a new pepper replaces the old at login, also in rows that name none', async () => {
  const first = await start({ PROCESSES: '1' });
  const { DATABASE, PEPPER } = first.env;
  const withoutId = await native.hash('pé', { ...CHEAP, secret: Buffer.from(PEPPER) });
  first.sql('INSERT INTO users VALUES (?, ?)', 'early', withoutId);
  for (const name of ['active', 'dormant']) await first.post('register', name, 'pé');
  await first.stop();

  const PEPPER_2 = 'the pepper that succeeds it';
  const logInBoth = ({ post }) =>
    Promise.all(['early', 'active'].map((name) => post('login', name, 'pe\u0301')));
  const both = await start({ PROCESSES: '1', DATABASE, PEPPER_2 });
  expect(await logInBoth(both)).toEqual([200, 200]);
  expect(both.hashes()).toEqual({
    early: expect.stringContaining(currentWith('2')),
    active: expect.stringContaining(currentWith('2')),
    dormant: expect.stringContaining(currentWith('1')),
  });
  await both.stop();

  const second = await start({ PROCESSES: '1', DATABASE, PEPPER: undefined, PEPPER_2 });
  expect(await logInBoth(second)).toEqual([200, 200]);
  expect(await second.post('login', 'dormant', 'pé')).toBe(500);
  await expect.poll(second.errors).toContain('UNKNOWN_PEPPER');
});

test('a database with the column "peppered" opens, and all its users log in', async () => {
  const first = await start({ PROCESSES: '1' });
  await first.stop();
  const { DATABASE, PEPPER } = first.env;
  const withoutId = await native.hash('pé', { ...CHEAP, secret: Buffer.from(PEPPER) });
  const rows = [
    ['registered', withoutId.replace('p=1', 'p=1,keyid=MQ'), 1],
    ['early', withoutId, 1],
    ['argon2', await native.hash('pé', CHEAP), 0],
    ['bcrypt', bcrypt.hashSync('pe\u0301', 4), 0],
  ];
  first.sql('DROP TABLE users');
  first.sql(
    'CREATE TABLE users (name TEXT PRIMARY KEY, hash TEXT NOT NULL, peppered INTEGER NOT NULL) STRICT',
  );
  for (const [name, hash, peppered] of rows)
    first.sql(`INSERT INTO users VALUES (?, ?, ${peppered})`, name, hash);

  const { post, hashes, errors } = await start({ DATABASE });
  for (const [name] of rows)
    for (const typed of ['pé', 'pe\u0301'])
      expect(await post('login', name, typed), name).toBe(200);
  expect(await post('register', 'new', 'pw')).toBe(201);
  for (const hash of Object.values(hashes())) expect(hash).toContain(currentWith('1'));
  expect(errors()).toBe('');
});

test('a right password logs in without a signal when its upgrade cannot be saved', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const accounts = await accountsInMemory({
    replaceHash() {
      throw new Error('database is locked');
    },
  });
  expect(await accounts.logIn('imported', 'right')).toBe(true);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('database is locked')]]);
});

test('an unknown user costs the same job as a wrong password', async () => {
  const accounts = await accountsInMemory();
  const sent = vi.spyOn(Worker.prototype, 'postMessage');
  onTestFinished(() => sent.mockRestore());
  expect([
    await accounts.logIn('known', 'wrong'),
    await accounts.logIn('unknown', 'wrong'),
  ]).toEqual([false, false]);
  const jobs = sent.mock.calls.map(([message]) => message.parameters.work);
  expect(jobs[0].memoryKiB).toBe(19_456);
  expect(jobs).toEqual([jobs[0], jobs[0]]);
});

test('every failure is held back, that of a cheap imported row too', async () => {
  const accounts = await accountsInMemory({ minimumFailureMs: 300 });
  for (const name of ['imported', 'unknown']) {
    const begun = performance.now();
    expect(await accounts.logIn(name, 'wrong')).toBe(false);
    expect(performance.now() - begun).toBeGreaterThanOrEqual(300);
  }
});

test('bad requests are refused, and the server goes on', async () => {
  const { send, post, url, errors } = await start();
  const bodies = [
    '',
    '{',
    'null',
    '{"name":"a"}',
    '{"name":"a","password":1}',
    '{"name":"\\ud800","password":"a"}',
  ];
  for (const body of bodies) expect((await send('login', body)).status, body).toBe(400);
  expect((await send('login', 'x'.repeat(4097))).status).toBe(413);
  expect((await fetch(`${url}login`)).status).toBe(404);
  expect([await post('register', 'a', 'b'), errors()]).toEqual([201, '']);
});

test('a full queue gives 503, and a client that leaves frees its worker', async () => {
  const { post, send, sql, errors } = await start({ PROCESSES: '1', MAX_QUEUE: '0' });
  sql('INSERT INTO users VALUES (?, ?)', 'slow', SLOW_HASH);
  const controller = new AbortController();
  let waiting = 0;
  async function keepBusy() {
    waiting++;
    await post('login', 'slow', 'x', controller.signal).catch(() => {});
    waiting--;
  }
  for (let i = 0; i < availableParallelism(); i++) keepBusy();
  await setTimeout(700);
  const refused = await send('login', '{"name":"a","password":"b"}');
  expect([refused.status, refused.headers.get('retry-after'), waiting]).toEqual([
    503,
    '1',
    availableParallelism(),
  ]);

  controller.abort();
  await setTimeout(500);
  expect([await post('login', 'a', 'b'), errors()]).toEqual([401, '']);
});

test('a process that dies is replaced', async () => {
  const { pid, post } = await start();
  const children = () =>
    spawnSync('pgrep', ['-P', String(pid)], { encoding: 'utf8' }).stdout.match(/\d+/g);
  const [victim, other] = children();
  process.kill(Number(victim), 'SIGKILL');
  await expect
    .poll(() => children().filter((child) => ![victim, other].includes(child)), { timeout: 20_000 })
    .toHaveLength(1);
  expect(await post('register', 'a', 'b')).toBe(201);
});

test('SIGTERM lets a login under way finish, and then all exit', async () => {
  const { post, stop, sql, errors } = await start();
  sql('INSERT INTO users VALUES (?, ?)', 'slow', SLOW_HASH.replace('1024', '400'));
  const login = post('login', 'slow', 'x');
  await setTimeout(700);
  expect([await stop(), await login, errors()]).toEqual([0, 401, '']);
});

test.each([
  ['Node 20', { PEPPER: 'long enough to pass' }, 'needs node:sqlite'],
  ['Node 24', {}, 'Set PEPPER'],
  ['Node 24', { PEPPER: 'long enough to pass', PEPPER_2: '' }, 'Set PEPPER_2'],
  ['Node 24', { PEPPER_NEW: 'long enough to pass' }, "PEPPER_NEW is no pepper's name"],
  ['Node 24', { PEPPER: 'long enough to pass', PROCESSES: 'many' }, 'PROCESSES must be'],
])('%s with %o says what is missing', (name, env, message) => {
  expect(
    spawnSync(runtime(name), ['examples/login-server/main.js'], {
      cwd: root,
      env,
      encoding: 'utf8',
    }),
  ).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
});
