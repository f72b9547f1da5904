// One of the processes that main.js starts.
import cluster from 'node:cluster';
import { createServer } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { configure, shutdown } from 'hashlanes';
import { openAccounts } from './accounts.js';
import { handle } from './routes.js';
import { fail, readSettings } from './settings.js';
import { openUsers } from './users.js';

const GRACE_MS = 10_000;

const { database, maxQueue, minimumFailureMs, peppers, port, threads } = readSettings();
configure({ threads, maxQueue });
const users = await openUsers(database);
const accounts = openAccounts(users, { peppers, minimumFailureMs });

const underWay = new Set();
const server = createServer({ requestTimeout: 10_000 }, (request, response) => {
  const handled = handle(accounts, request, response).finally(() => underWay.delete(handled));
  underWay.add(handled);
});
server.on('error', ({ message }) => fail(`${message}. Choose another with PORT.`));
server.listen(port, '127.0.0.1');

await new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));

// Takes no more connections, answers the requests that it has, and only then lets go of the rest.
server.close();
await Promise.race([Promise.all(underWay), setTimeout(GRACE_MS, undefined, { ref: false })]);
server.closeAllConnections();
await Promise.all(underWay);
await shutdown();
users.close();
cluster.worker?.disconnect();
