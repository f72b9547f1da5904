// The guide to moving a users table, as printed, against PostgreSQL while users log in and change passwords.

import { createHash, pbkdf2Sync } from 'node:crypto';
import { join } from 'node:path';
import nativeBcrypt from 'bcrypt';
import pg from 'pg';
import { expect, test, vi } from 'vitest';
import { namedBlocksOf } from '../support/manual.js';
import { startPostgres } from './postgres.js';
import { projectWith, run } from './support.js';

const blocks = namedBlocksOf('docs/guides/users-table.md');
const [ACTIVE, COUNT] = [24, 120];
/** Three users who do not log in: one has no password, one was never given one, and one changes hers. */
const [NULL_USER, EMPTY_USER, CHANGER] = [COUNT + 1, COUNT + 2, COUNT];

/** The active users have bcrypt, which is all that the old servers read. The rest came from other systems too. */
function oldHashOf(id, password) {
  if (id <= ACTIVE || id % 3 === 0) return nativeBcrypt.hashSync(password, 4);
  if (id % 3 === 1) return `{SHA}${createHash('sha1').update(password).digest('base64')}`;
  // The salt needs quotes in CSV.
  return `pbkdf2_sha256$10$a,"b"$${pbkdf2Sync(password, 'a,"b"', 10, 32, 'sha256').toString('base64')}`;
}

const oldServer = (db) => ({
  async setPassword(id, password) {
    await db.query('UPDATE users SET password_hash = $1 WHERE id = $2', [
      await nativeBcrypt.hash(password, 4),
      id,
    ]);
  },
  async logIn(id, password) {
    const { rows } = await db.query('SELECT password_hash FROM users WHERE id = $1', [id]);
    return nativeBcrypt.compare(password, rows[0].password_hash);
  },
});

/** The active users log in, one after another, and some change their password. Each call goes to the next server. */
function startTraffic(passwords, servers) {
  const traffic = { servers, logins: 0, lockedOut: [] };
  let [calls, isOver] = [0, false];
  const next = () => traffic.servers[calls++ % traffic.servers.length];
  const loop = (async () => {
    for (; !isOver; traffic.logins++) {
      const id = (traffic.logins % ACTIVE) + 1;
      if (!(await next().logIn(id, passwords.get(id)))) traffic.lockedOut.push(id);
      if (traffic.logins % 5 > 0) continue;
      passwords.set(id, `changed at ${traffic.logins}`);
      await next().setPassword(id, passwords.get(id));
    }
  })();
  return Object.assign(traffic, {
    async serveFrom(...others) {
      traffic.servers = others;
      const enough = traffic.logins + 2 * ACTIVE;
      await expect.poll(() => traffic.logins, { timeout: 60_000 }).toBeGreaterThan(enough);
    },
    stop() {
      isOver = true;
      return loop;
    },
  });
}

test('nobody is locked out, and a password that changes meanwhile is kept', async (context) => {
  expect(Object.keys(blocks)).toEqual([
    'policy',
    'survey',
    'widen',
    'accounts',
    'wrap',
    'apply',
    'undo',
  ]);
  const postgres = await startPostgres();
  context.onTestFinished(postgres.stop);
  const env = { ...postgres.env, PEPPER: 'a pepper for this test' };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  context.onTestFinished(vi.unstubAllEnvs);
  const db = new pg.Pool();
  context.onTestFinished(() => db.end());

  const project = projectWith(context, {
    'policy.mjs': blocks.policy,
    'accounts.mjs': blocks.accounts,
    'apply.sql': blocks.apply,
    'undo.sql': blocks.undo,
  });
  const settings = Object.entries({
    ...env,
    PATH: `${postgres.bin}:${process.env.PATH}`,
    npm_config_offline: true,
  });
  const shell = (script) =>
    run('env', [...settings.map((pair) => pair.join('=')), 'sh', '-ec', script], project);
  const stored = async () =>
    (await db.query('SELECT password_hash FROM users ORDER BY id')).rows.map(
      (row) => row.password_hash,
    );

  await db.query('CREATE TABLE users (id integer PRIMARY KEY, password_hash varchar(80))');
  const passwords = new Map(Array.from({ length: COUNT }, (_, i) => [i + 1, `pässword ${i}`]));
  const rows = [...passwords].map(([id, password]) => [id, oldHashOf(id, password)]);
  for (const row of [...rows, [NULL_USER, null], [EMPTY_USER, '']])
    await db.query('INSERT INTO users VALUES ($1, $2)', row);

  const { createAccounts } = await import(join(project, 'accounts.mjs'));
  const [old, reading, writing] = [
    oldServer(db),
    ...[false, true].map((writesArgon2) => createAccounts(db, { writesArgon2 })),
  ];
  const traffic = startTraffic(passwords, [old]);
  context.onTestFinished(traffic.stop);

  expect(await shell(blocks.survey)).toMatch(/ 2 {2}no password\n122 {2}in all/);
  await db.query(blocks.widen);

  // Each deploy rolls out, back, and out again.
  for (const servers of [[old, reading], [old], [reading]]) await traffic.serveFrom(...servers);
  expect((await stored()).join()).not.toContain('argon2');
  for (const servers of [[reading, writing], [reading], [writing]])
    await traffic.serveFrom(...servers);

  // With another pepper the check of the live site fails, and the way back works.
  await shell(`export PEPPER=wrong\n${blocks.wrap}psql -f apply.sql`);
  expect(await writing.logIn(CHANGER, passwords.get(CHANGER))).toBe(false);
  await shell('psql -v ON_ERROR_STOP=1 -f undo.sql');
  expect(await reading.logIn(CHANGER, passwords.get(CHANGER))).toBe(true);

  await shell(blocks.wrap);
  passwords.set(CHANGER, 'changed after the export');
  await writing.setPassword(CHANGER, passwords.get(CHANGER));
  expect(await shell('psql -v ON_ERROR_STOP=1 -f apply.sql')).toContain(
    `UPDATE ${COUNT - ACTIVE - 1}\n`,
  );
  await traffic.serveFrom(writing);
  await traffic.stop();
  expect(traffic.lockedOut).toEqual([]);

  const hashes = await stored();
  expect(hashes.splice(COUNT)).toEqual([null, '']);
  expect(hashes.filter((hash) => !hash.includes('$argon2id$'))).toEqual([]);
  await shell(blocks.wrap);
  expect(await shell('psql -v ON_ERROR_STOP=1 -f apply.sql')).toContain('UPDATE 0\n');

  for (const [id, password] of passwords)
    expect([id, await writing.logIn(id, password)]).toEqual([id, true]);
  expect((await stored()).join()).not.toContain('wrapped');
  const refused = [NULL_USER, EMPTY_USER, CHANGER, 0].map((id) =>
    writing.logIn(id, `pässword ${COUNT - 1}`),
  );
  expect(await Promise.all(refused)).toEqual([false, false, false, false]);
}, 300_000);
