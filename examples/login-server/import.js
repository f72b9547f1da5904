// npm run example:login-import -- users.csv, or -- <name> '<hash>'
// Adds users with other systems' hashes. Each is replaced at its first login.
import { readFile } from 'node:fs/promises';
import { createPasswords } from 'hashlanes';
import { POLICY } from './accounts.js';
import { fail, readDatabase } from './settings.js';
import { readTable } from './table.js';
import { openUsers } from './users.js';

const args = process.argv.slice(2);
if (![1, 2].includes(args.length)) fail("Usage: import.js users.csv, or import.js <name> '<hash>'");
const [file] = args;
const rows =
  args.length === 2
    ? [{ name: args[0], hash: args[1] }]
    : await readFile(file)
        .then(readTable)
        .catch(({ message }) => fail(`${file}: ${message}`));

const passwords = createPasswords(POLICY);
const users = await openUsers(readDatabase());

async function add({ name, hash, flaw }) {
  if (flaw || !name) throw new Error(flaw || 'it has no name');
  if (!hash) throw new Error('its hash is empty; write ! for an account with no password');
  if (/\p{Cc}/u.test(name)) throw new Error('its name has a control character, which nobody types');
  // Refuses now what a login would: a hash that is unreadable, or costs too much. Those checks come
  // before the hashing, which an aborted signal spares.
  const signal = AbortSignal.abort();
  await passwords.verify(hash, '', { signal }).catch((error) => {
    if (error !== signal.reason) throw error;
  });
  if (!users.add(name, hash)) throw new Error('that name is taken');
}

let added = 0;
for (const row of rows) {
  try {
    await add(row);
    added++;
  } catch ({ message }) {
    console.error(`${row.line ? `${file}: line ${row.line}` : row.name}: ${message}`);
    process.exitCode = 1;
  }
}
users.close();
console.log(`Imported ${added} of ${rows.length} users.`);
