import { execFileSync, spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import native from 'argon2';
import { hashPassword } from 'hashlanes';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openAccounts } from '../../examples/login-server/accounts.js';
import { runtime } from '../../scripts/programs.js';
import { startLoginServer } from '../support/examples.js';
import { root } from '../support/node.js';

/** About eight gigabytes of work: seconds, on any machine. */
const SLOW_HASH = '$argon2id$v=19$m=8192,t=1024,p=1$c29tZXNhbHQ$c29tZXNhbHQ';

async function start(settings) {
  const server = await startLoginServer(settings);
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
  return {
    ...server,
    sql,
    importUser: (...args) => node('examples/login-server/import.js', ...args),
  };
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
  expect(await native.verify(user.hash, 'pé')).toBe(false);
  expect(await native.verify(user.hash, 'pé', { secret: Buffer.from(env.PEPPER) })).toBe(true);
});

test("an outdated hash and another library's are upgraded by the right password only", async () => {
  const { post, sql, importUser, env } = await start();
  importUser(
    'foreign',
    await native.hash('pe\u0301', { memoryCost: 19_456, timeCost: 2, parallelism: 1 }),
  );
  sql(
    'INSERT INTO users VALUES (?, ?, 1)',
    'outdated',
    await hashPassword('pé', { memoryKiB: 1024, secret: env.PEPPER }),
  );

  expect(() => importUser('costly', SLOW_HASH.replace('8192', '4194304'))).toThrow('maxMemoryKiB');

  for (const name of ['foreign', 'outdated']) {
    const row = () => sql('SELECT hash, peppered FROM users WHERE name = ?', name)[0];
    const before = row();
    expect([await post('login', name, 'wrong'), row()]).toEqual([401, before]);
    expect(await post('login', name, 'pe\u0301')).toBe(200);
    const after = row();
    expect(after).toEqual({
      hash: expect.stringContaining('$argon2id$v=19$m=19456,t=2,p=1$'),
      peppered: 1,
    });
    expect(after.hash).not.toBe(before.hash);
    expect([await post('login', name, 'pe\u0301'), row()]).toEqual([200, after]);
  }
});

test('an unknown user costs the same job as a wrong password', async () => {
  const rows = new Map();
  const users = {
    find: (name) => rows.get(name),
    add: (name, hash) => rows.set(name, { hash, peppered: 1 }),
  };
  const accounts = await openAccounts(users, 'pepper');
  await accounts.register('known', 'right');

  const sent = vi.spyOn(Worker.prototype, 'postMessage');
  onTestFinished(() => sent.mockRestore());
  expect([
    await accounts.logIn('known', 'wrong'),
    await accounts.logIn('unknown', 'wrong'),
  ]).toEqual([false, false]);
  // The build shortens the name of the field that holds a job's parameters.
  const jobs = sent.mock.calls.map(([message]) => Object.values(message).find((x) => x?.passes));
  expect(jobs).toMatchObject([{ memoryKiB: 19_456, passes: 2 }, jobs[0]]);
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
  sql('INSERT INTO users VALUES (?, ?, 0)', 'slow', SLOW_HASH);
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
  sql('INSERT INTO users VALUES (?, ?, 0)', 'slow', SLOW_HASH.replace('1024', '400'));
  const login = post('login', 'slow', 'x');
  await setTimeout(700);
  expect([await stop(), await login, errors()]).toEqual([0, 401, '']);
});

test.each([
  ['Node 20', { PEPPER: 'long enough to pass' }, 'needs node:sqlite'],
  ['Node 24', {}, 'Set PEPPER'],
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
