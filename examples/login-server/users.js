// The users, in a SQLite file that several processes share.
import { fail } from './settings.js';

export async function openUsers(path) {
  const { DatabaseSync } = await import('node:sqlite').catch(() =>
    fail(
      `This example needs node:sqlite, which Node ${process.versions.node} lacks. Use Node 24 or later.`,
    ),
  );
  let database;
  try {
    database = new DatabaseSync(path);
  } catch ({ message }) {
    fail(`${path}: ${message}`);
  }
  database.exec(`
    PRAGMA busy_timeout = 5000;
    PRAGMA journal_mode = WAL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS users (name TEXT PRIMARY KEY, hash TEXT NOT NULL) STRICT;`);
  // The first version of the table also said whether each hash has a pepper.
  if (database.prepare("SELECT 1 FROM pragma_table_info('users') WHERE name = 'peppered'").get())
    database.exec('ALTER TABLE users DROP COLUMN peppered');
  database.exec('COMMIT');

  const select = database.prepare('SELECT hash FROM users WHERE name = ?');
  const insert = database.prepare('INSERT INTO users VALUES (?, ?) ON CONFLICT DO NOTHING');
  const update = database.prepare('UPDATE users SET hash = ? WHERE name = ? AND hash = ?');
  const keyOf = (name) => name.normalize('NFC');
  return {
    findHash: (name) => select.get(keyOf(name))?.hash,
    /** False if the name is taken. */
    add: (name, hash) => insert.run(keyOf(name), hash).changes === 1,
    /** Does nothing if another process has changed the hash meanwhile. */
    replaceHash: (name, from, to) => update.run(to, keyOf(name), from),
    close: () => database.close(),
  };
}
