// PEPPER=<secret> npm run example:login
// Starts the processes, replaces any that dies, and ends them all on SIGINT or SIGTERM.
import cluster from 'node:cluster';
import { fileURLToPath } from 'node:url';
import { readSettings } from './settings.js';
import { openUsers } from './users.js';

const { processes, database } = readSettings();
(await openUsers(database)).close(); // Creates the file, before several processes would race to.

const serving = new Set();
let isStopping = false;

function stop() {
  isStopping = true;
  for (const worker of Object.values(cluster.workers)) worker.process.kill('SIGTERM');
}
process.on('SIGINT', stop).on('SIGTERM', stop);

cluster.on('listening', (worker, { port }) => {
  serving.add(worker);
  if (serving.size === processes)
    console.log(`Listening on http://127.0.0.1:${port}/ in ${processes} processes`);
});

cluster.on('exit', (worker) => {
  if (isStopping) return;
  if (serving.delete(worker)) return cluster.fork();
  process.exitCode = 1; // It failed to start, and so would the next.
  stop();
});

cluster.setupPrimary({ exec: fileURLToPath(new URL('serve.js', import.meta.url)) });
for (let i = 0; i < processes; i++) cluster.fork();
