// How long a policy's failures take, on a fake clock that only hashing and waiting move.
import { createHash } from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers';
import { beforeEach, expect, onTestFinished, test } from 'vitest';

const TINY = { memoryKiB: 8, passes: 1, parallelism: 1 };
const ARGON2_MS = 20;
let clock = 0;
let queueMs = 0;
let jobs = 0;

// The package takes its timers when it is imported.
const { setImmediate, setTimeout } = timers;
process.uptime = () => clock / 1000;
timers.setTimeout = (callback, ms) =>
  setTimeout(() => {
    clock += ms;
    callback();
  });
timers.setImmediate = (callback) => {
  clock += queueMs;
  queueMs = 0;
  return setImmediate(callback);
};
syncBuiltinESMExports();

const { Instance } = WebAssembly;
WebAssembly.Instance = class {
  constructor(...args) {
    const { exports } = new Instance(...args);
    function kdf_init(...values) {
      clock += ARGON2_MS / 2; // It is called for the job, and for the known answer after it.
      exports.kdf_init(...values);
    }
    this.exports = { ...exports, kdf_init };
  }
};

const { argon2id, configure, createPasswords, pbkdf2, scrypt, sha3_256 } = await import(
  'hashlanes'
);
configure({ threads: 0, onJob: () => jobs++ });

const sha256 = (bytes) => createHash('sha256').update(bytes).digest();
let slowMomentMs = 0;

/** A row is the number of milliseconds that it takes. After a `*`, that is for each byte. A blank ends in `.`. */
const timedFormat = {
  name: 'timed',
  read(row) {
    const ms = Number.parseInt(row, 10);
    const effort = (length) => (row.endsWith('*') ? length : 1);
    function compute(password) {
      clock += ms * effort(password.length) + slowMomentMs;
      slowMomentMs = 0;
      return sha256(password);
    }
    const costs = { maxPbkdf2Work: ms };
    return {
      scheme: 'timed',
      digest: row.endsWith('.') ? new Uint8Array(32) : sha256('right'),
      blank: `${ms}.`,
      costs,
      compute,
      effort,
      maxPasswordLength: 100,
    };
  },
};

let passwords;
let current;
beforeEach(async () => {
  passwords = createPasswords({ costs: TINY, formats: [timedFormat] });
  current = await passwords.hash('right');
});

async function timeOf(stored, attempt = 'wrong') {
  const start = clock;
  expect(await passwords.verify(stored, attempt)).toBe(attempt === 'right');
  return clock - start;
}

/** The one time that a failure takes on all of these rows, give or take the timer's millisecond. */
async function sharedTimeOf(rows, attempt) {
  const times = [];
  for (const row of rows) times.push(await timeOf(row, attempt));
  expect(Math.max(...times) - Math.min(...times), `${times}`).toBeLessThanOrEqual(1);
  return times[0];
}

test("a quick row never fails sooner than an unknown user, even as a policy's first login", async () => {
  const first = await timeOf('3');
  expect(first).toBeGreaterThanOrEqual(await timeOf(null));
  expect(await sharedTimeOf(['3', null, '!', current])).toBeGreaterThanOrEqual(ARGON2_MS);
});

test.each(['wrong', 'right'])(
  'once a slow row has met the %s password, all failures are as slow',
  async (attempt) => {
    await timeOf('250', attempt);
    const ms = await sharedTimeOf([null, '3', '', current, '250']);
    expect(ms).toBeGreaterThanOrEqual(250);
    expect(ms).toBeLessThan(1.25 * 250);
  },
);

test('they wait for that, and do not compute', async () => {
  await Promise.all([timeOf(null), timeOf('250')]);
  jobs = 0;
  for (let i = 0; i < 20; i++) await timeOf('3');
  expect(jobs).toBe(0);
});

test('a right password does not wait', async () => {
  await timeOf('250');
  expect(await timeOf(current, 'right')).toBeCloseTo(ARGON2_MS);
});

test.each([
  ['has other Unicode forms', 'é²', 3 * 50],
  ['takes longer for its length', 'x'.repeat(100), 200],
  ['is too long for the older rows', 'x'.repeat(101), ARGON2_MS],
])('an attempt that %s shows no row either', async (_, attempt, slowestMs) => {
  for (const row of [null, '50', '2*']) await timeOf(row);
  const before = await timeOf(null);
  const ms = await sharedTimeOf([null, '3', '50', '2*', current], attempt);
  expect(ms).toBeGreaterThanOrEqual(slowestMs);
  expect(await timeOf(null)).toBeCloseTo(before, -0.5);
});

test('a slow moment is forgotten', async () => {
  await timeOf(null);
  slowMomentMs = 5000;
  await timeOf('50');
  await timeOf('50');
  expect(await sharedTimeOf([null, '50'])).toBeLessThan(65);
});

test('a wait in the queue is no part of the time of a row', async () => {
  queueMs = 5000;
  expect(await timeOf(null)).toBeGreaterThan(5000);
  expect(await timeOf(null)).toBeLessThan(30);
});

test('a row that needs no job waits in a busy queue, as an unknown user does', async () => {
  await timeOf(null);
  queueMs = 5000;
  const ahead = passwords.hash('another');
  jobs = 0;
  await timeOf('3');
  expect(jobs).toBe(2);
  await ahead;
});

test.each([
  ['argon2id', (password, options) => argon2id(password, 'somesalt', { ...TINY, ...options })],
  ['scrypt', (password, options) => scrypt(password, 'salt', { N: 2, r: 1, p: 1, ...options })],
  [
    'pbkdf2',
    (password, options) => pbkdf2(sha3_256, password, 'salt', { iterations: 1, ...options }),
  ],
])("a format of the caller's own on %s waits in a busy queue only once", async (_, compute) => {
  const read = () => ({ scheme: 'own', digest: sha256('right'), compute });
  passwords = createPasswords({ costs: TINY, formats: [{ name: 'own', read }] });
  await timeOf(null);
  const ahead = passwords.hash('another');
  jobs = 0;
  await timeOf('own');
  expect(jobs).toBe(2);
  await ahead;
});

test('a step that needs no job is not charged a wait in the queue', async () => {
  await Promise.all([timeOf(null), timeOf('3')]);
  const wrapped = await passwords.wrap('3');
  await timeOf(wrapped);
  for (const row of [null, wrapped]) {
    queueMs = 5000;
    expect(await timeOf(row)).toBeCloseTo(5000 + 1.2 * (3 + ARGON2_MS), -0.5);
  }
});

test('with no worker running, a failure allows for the start of one', async () => {
  await timeOf(null);
  configure({ threads: 1 });
  onTestFinished(() => configure({ threads: 0 }));
  expect(await timeOf('3')).toBeGreaterThanOrEqual(200 + ARGON2_MS);
});

test('a slow kind of row that has left the table is forgotten', async () => {
  await timeOf('250');
  clock += 15 * 60_000;
  expect(await timeOf(null)).toBeLessThan(30);
});

test('minimumFailureMs covers a slow row that has not been seen', async () => {
  passwords = createPasswords({ costs: TINY, formats: [timedFormat], minimumFailureMs: 400 });
  expect(await sharedTimeOf([null, '3', '250', current])).toBeCloseTo(400, -0.5);
});
