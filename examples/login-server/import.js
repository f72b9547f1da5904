// npm run example:login-import -- <name> '<hash>'
// Adds a user with an Argon2 hash from another library. It is replaced at the first login.
import { verifyPassword } from 'hashlanes';
import { fail, readDatabase } from './settings.js';
import { openUsers } from './users.js';

const [name, hash] = process.argv.slice(2);
if (!name || !hash) fail("Usage: import.js <name> '<hash>'");
// Refuses now what a login would: a hash that is unreadable, or costs too much.
await verifyPassword(hash, '').catch(({ message }) => fail(message));

const users = await openUsers(readDatabase());
const isAdded = users.add(name, hash, false);
users.close();
if (!isAdded) fail('That name is taken.');
