import { availableParallelism } from 'node:os';

export function fail(message) {
  console.error(message);
  process.exit(1);
}

function wholeNumber(name, fallback, least, most = 65_535) {
  const value = Number(process.env[name] || fallback);
  return Number.isInteger(value) && value >= least && value <= most
    ? value
    : fail(`${name} must be a whole number from ${least} to ${most}.`);
}

export const readDatabase = () => process.env.DATABASE || 'users.sqlite';

export function readSettings() {
  const pepper = process.env.PEPPER ?? '';
  if (pepper.length < 16) {
    fail(
      'Set PEPPER to a secret of at least 16 characters, such as `openssl rand -hex 32` gives, and keep it: no password verifies without it.',
    );
  }
  const processes = wholeNumber('PROCESSES', 2, 1);
  // Each process has a pool of its own, so they must share out the cores.
  const threads = Math.ceil(availableParallelism() / processes);
  return {
    pepper,
    processes,
    threads,
    port: wholeNumber('PORT', 8081, 0),
    maxQueue: wholeNumber('MAX_QUEUE', 100 * threads, 0), // A few seconds of work.
    database: readDatabase(),
  };
}
