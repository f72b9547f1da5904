// When a policy's failures end, with a real timer. The bounds are wide, since other tests run meanwhile.
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { configure, createPasswords, deriveKeys, runtimeInfo } from 'hashlanes';
import { betterAuthFormat, commonFormats } from 'hashlanes/formats';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CHEAP_ROWS, PASSWORD, rowOf } from '../support/older-rows.js';
import { QUICK, startEndless, TINY, useFreshPool } from '../support/setups.js';

useFreshPool();

const DEADLINE_MS = 600;
const LATE_MS = 250;

const policy = (options) =>
  createPasswords({
    costs: TINY,
    formats: commonFormats,
    minimumFailureMs: DEADLINE_MS,
    ...options,
  });

async function expectDeadline({ verify }, stored, { attempt = 'wrong', ms = DEADLINE_MS } = {}) {
  const start = Date.now();
  expect(await verify(stored, attempt)).toBe(false);
  expect(Date.now() - start, stored).toBeGreaterThanOrEqual(ms);
  expect(Date.now() - start, stored).toBeLessThan(ms + LATE_MS);
}

const sha256 = (bytes) => createHash('sha256').update(bytes).digest();

/** A row is the number of milliseconds that it takes. */
const timedFormat = {
  name: 'timed',
  read: (row) => ({
    scheme: 'timed',
    digest: sha256('right'),
    compute: (password) => sleep(Number(row), sha256(password)),
  }),
};

test('the deadline is a second by default', () =>
  expectDeadline(createPasswords({ costs: TINY }), null, { ms: 1000 }));

test('every kind of row fails at the deadline, from the first login on', async () => {
  const current = await policy().hash(PASSWORD);
  await Promise.all([
    ...CHEAP_ROWS.map(({ stored, formats }) => expectDeadline(policy({ formats }), stored)),
    ...[null, '!', current].map((stored) => expectDeadline(policy(), stored)),
    expectDeadline(policy(), current, { attempt: 'Vi\u00ea\u0323t²' }),
    expectDeadline(policy({ formats: [timedFormat] }), '400'),
  ]);
});

test('a clock that stands still changes nothing', async () => {
  vi.spyOn(process, 'uptime').mockReturnValue(1);
  vi.spyOn(performance, 'now').mockReturnValue(1);
  onTestFinished(() => vi.restoreAllMocks());
  await Promise.all([null, rowOf('ldap-digest')].map((row) => expectDeadline(policy(), row)));
});

test("neither a slow row nor a stalled thread moves other logins' deadline", async () => {
  const passwords = policy({ formats: [timedFormat] });
  await expectDeadline(passwords, '1200', { ms: 1199 });
  const stalled = passwords.verify(null, 'wrong');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);
  await stalled;
  await Promise.all([null, '1'].map((row) => expectDeadline(passwords, row)));
});

describe('a failure on a row that needs no worker', () => {
  const rows = [
    ['a single digest', rowOf('ldap-digest'), 'wrong'],
    ['an attempt that is too long', rowOf('md5-crypt'), 'x'.repeat(5000)],
    ["a caller's own format", '1', 'wrong'],
  ];
  const quick = (stored) =>
    createPasswords({ ...QUICK, formats: stored === '1' ? [timedFormat] : commonFormats });

  test.each(rows)("leaves the pool as an unknown user's does: %s", async (_, stored, attempt) => {
    const jobs = [];
    configure({ onJob: ({ call }) => jobs.push(call) });
    expect(await quick(stored).verify(stored, attempt)).toBe(false);
    expect(jobs).toEqual(['passwords.verify']);
  });

  test.each(rows)('meets a full queue: %s', async (_, stored, attempt) => {
    configure({ threads: 1, maxQueue: 0 });
    const endless = startEndless();
    for (const row of [null, stored])
      await expect(quick(stored).verify(row, attempt)).rejects.toMatchObject({
        code: 'QUEUE_FULL',
      });
    await endless.abort();
  });
});

describe('a costly attempt', () => {
  const MARKS = `a${'\u0301\u0316'.repeat(15)}`.repeat(17_000);

  /** The most characters that one call of `normalize` got, while `work` ran. */
  async function longestNormalized(work) {
    const normalize = vi.spyOn(String.prototype, 'normalize');
    onTestFinished(() => normalize.mockRestore());
    await work();
    return Math.max(0, ...normalize.mock.contexts.map(({ length }) => length));
  }

  test('of combining marks is tried once, and never normalised', async () => {
    const login = async () => expect(await policy(QUICK).verify(null, MARKS)).toBe(false);
    const { completed } = await runtimeInfo();
    expect(await longestNormalized(login)).toBe(0);
    expect(await runtimeInfo()).toMatchObject({ completed: completed + 1 });
  });

  test.each([
    [
      'deriveKeys',
      () =>
        deriveKeys(
          MARKS,
          `$argon2id$v=19$m=8,t=1,p=1$${'A'.repeat(22)}`,
          { key: 1 },
          { minimum: TINY },
        ),
    ],
    [
      'better-auth',
      () => policy({ ...QUICK, formats: [betterAuthFormat()] }).verify(rowOf('better-auth'), MARKS),
    ],
  ])('is normalised in slices, between which timers run, by %s', async (_, work) => {
    configure({ threads: 0 });
    let ticks = 0;
    const timer = setInterval(() => ticks++, 1);
    onTestFinished(() => clearInterval(timer));
    expect(await longestNormalized(work)).toBeLessThan(5000);
    expect(ticks).toBeGreaterThan(10);
  });

  test('of 4 kB is too long for 656,000 rounds of sha-crypt', async () => {
    const stored = `$6$rounds=656000$salt$${'.'.repeat(86)}`;
    const attempt = 'x'.repeat(4096);
    await Promise.all([1, 2].map(() => expectDeadline(policy(), stored, { attempt })));
  });

  test('takes nine hashes at most on an Argon2 row, and 25 on a wrapped one', async () => {
    const passwords = policy({ ...QUICK, peppers: [{ secret: 'pepper' }] });
    const attempt = " Vi\u00ea\u0323t's²";
    const cutOff = (row) => `${row.slice(0, -43)}${'A'.repeat(32)}`;
    for (const [stored, hashes] of [
      [await passwords.hash(PASSWORD), 9],
      [await passwords.wrap(rowOf('phpass')), 25 + 12],
    ]) {
      const { completed } = await runtimeInfo();
      expect(await passwords.verify(cutOff(stored), attempt)).toBe(false);
      expect(await runtimeInfo()).toMatchObject({ completed: completed + hashes });
    }
  });
});
