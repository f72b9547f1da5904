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

/** PEPPER has the id 1, and PEPPER_2, PEPPER_3 and so on succeed it. The newest comes first. */
function readPeppers() {
  const peppers = [];
  for (const [name, secret] of Object.entries(process.env)) {
    if (!/^PEPPER(_|$)/.test(name)) continue;
    const [isValid, id = '1'] = /^PEPPER(?:_([2-9]|[1-9]\d{1,7}))?$/.exec(name) ?? [];
    if (!isValid)
      fail(`${name} is no pepper's name: after PEPPER come PEPPER_2, PEPPER_3 and so on.`);
    if (secret.length < 16) askForPepper(name);
    peppers.push({ id, secret });
  }
  if (peppers.length === 0) askForPepper('PEPPER');
  peppers.sort((a, b) => b.id - a.id);
  // A peppered row that names no id has the first pepper.
  return process.env.PEPPER ? [...peppers, { secret: process.env.PEPPER }] : peppers;
}

const askForPepper = (name) =>
  fail(
    `Set ${name} to a secret of at least 16 characters, such as \`openssl rand -hex 32\` gives, and keep it: no password verifies without it.`,
  );

export function readSettings() {
  const peppers = readPeppers();
  const processes = wholeNumber('PROCESSES', 2, 1);
  // Each process has a pool of its own, so they must share out the cores.
  const threads = Math.ceil(availableParallelism() / processes);
  return {
    peppers,
    minimumFailureMs: wholeNumber('MINIMUM_FAILURE_MS', 1000, 0),
    processes,
    threads,
    port: wholeNumber('PORT', 8081, 0),
    maxQueue: wholeNumber('MAX_QUEUE', 100 * threads, 0), // A few seconds of work.
    database: readDatabase(),
  };
}
