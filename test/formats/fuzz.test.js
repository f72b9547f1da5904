import fc from 'fast-check';
import * as hashlanes from 'hashlanes';
import { expect, test } from 'vitest';
import wrappedFixture from '../fixtures/wrapped-v1.json';
import { checkerOf } from '../fuzz/older-row.cjs';
import { EVERY_FORMAT, OLDER_ROWS } from '../support/older-rows.js';

const RUNS = Number(process.env.HASHLANES_JOBS ?? 2000);

hashlanes.configure({ threads: 0 });
const check = checkerOf(hashlanes, EVERY_FORMAT);

const piece = fc.oneof(
  fc.constantFrom(...'$:,={}"\\.-+/0\0\n \ud800', '', '99999999999999999999', '__proto__'),
  fc.string({ maxLength: 3 }),
  fc.string({ unit: 'binary', maxLength: 3 }),
);

test('a damaged row is refused with a code, or read and not matched', async () => {
  const row = fc.constantFrom(
    ...[...OLDER_ROWS, ...wrappedFixture.rows].map(({ stored }) => stored),
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(4), piece), { minLength: 1, maxLength: 2 });
  const outcomes = new Set();
  const damage = fc.asyncProperty(row, edits, async (stored, changes) => {
    const damaged = changes.reduce((text, [place, removed, inserted]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + inserted + text.slice(at + removed);
    }, stored);
    outcomes.add(await check(damaged));
  });
  await fc.assert(damage, { seed: 1, numRuns: RUNS });
  expect([...outcomes]).toEqual(expect.arrayContaining([false, 'MALFORMED_HASH', 'COST_LIMIT']));
});

test.each(['pbkdf2', 'argon2'])("Keycloak's fields may hold any JSON, for %s", (algorithm) => {
  const orAny = (value) => fc.oneof({ arbitrary: value, weight: 4 }, fc.jsonValue({ maxDepth: 1 }));
  const fields = (usual) =>
    orAny(
      fc.record(
        Object.fromEntries(usual.map(([name, value]) => [name, orAny(fc.constant(value))])),
      ),
    );
  const entry = fc.record({
    secretData: fields([
      ['value', 'B'.repeat(42).concat('A=')],
      ['salt', 'c29tZXNhbHQ='],
    ]),
    credentialData: fields([
      ['hashIterations', 2],
      ['algorithm', algorithm],
      ['additionalParameters', { memory: ['8'], type: ['i'] }],
    ]),
  });
  const holds = fc.asyncProperty(entry, async (value) => void (await check(JSON.stringify(value))));
  return fc.assert(holds, { seed: 1, numRuns: RUNS / 5 });
});
