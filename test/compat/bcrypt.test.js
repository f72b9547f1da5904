// Each call beside the same call of the real packages.
import { createRequire } from 'node:module';
import native from 'bcrypt';
import bcryptjs from 'bcryptjs';
import imported, * as named from 'hashlanes/compat/bcrypt';
import { describe, expect, test, vi } from 'vitest';
import { pattern } from '../support/bytes.js';
import { runModule } from '../support/node.js';

const required = createRequire(import.meta.url)('hashlanes/compat/bcrypt');

const SALT = '$2b$04$abcdefghijklmnopqrstuu';
const STORED = native.hashSync('password', SALT);
const letters = (length) => Buffer.from(pattern(length).map((byte) => 97 + (byte % 26))).toString();
const PASSWORDS = [
  '',
  'password',
  'pä🔑',
  'a\0b',
  '\ud800',
  Buffer.of(255, 0, 128),
  ...[71, 72, 73, 254, 255, 256, 260, 330, 600].map(letters),
];

/** What a call gives or throws. Salts are random, so only their form counts. */
async function outcomeOf(call) {
  try {
    const result = await call();
    return {
      result:
        typeof result === 'string' && !result.includes('abcdefg')
          ? [result.slice(0, 7), result.length]
          : result,
    };
  } catch (error) {
    return { error: error.message };
  }
}

/** What the callback gets, which must be after the call has returned nothing. */
const called = (call, args) =>
  new Promise((resolve, reject) => {
    const returned = call(...args, (error, result) =>
      error === undefined && returned === undefined ? resolve(result) : reject(error),
    );
  });

const DAMAGED = [
  '',
  '*',
  STORED.slice(0, 29),
  STORED.slice(0, 59),
  `${STORED} `,
  `${STORED}\0\0`,
  STORED.replace('2b', '2x'),
  STORED.replace('04', '03'),
  STORED.replace('uu', 'uv'),
];
const WRONG = [undefined, null, 5, {}];

const CALLS = {
  genSalt: [
    [],
    [0],
    [3],
    [4.9],
    [12],
    [32],
    [256],
    [266],
    [-1],
    ['10'],
    [5, 'a'],
    [5, 'y'],
    [null, null],
  ],
  hash: [
    ...PASSWORDS.flatMap((password) =>
      ['2b', '2a', '2'].map((version) => [password, SALT.replace('2b', version)]),
    ),
    ...[
      4,
      2,
      STORED,
      SALT.replace('uu', 'uv'),
      '10',
      '',
      SALT.slice(0, 28),
      undefined,
      null,
      {},
    ].map((salt) => ['password', salt]),
    ...WRONG.map((password) => [password, 4]),
  ],
  compare: [
    ...PASSWORDS.flatMap((password) =>
      ['2b', '2a'].map((version) => [
        password,
        native.hashSync(password, SALT.replace('2b', version)),
      ]),
    ),
    ...[...PASSWORDS, ...WRONG].map((password) => [password, STORED]),
    ...[...DAMAGED, ...WRONG, Buffer.from(STORED)].map((stored) => ['password', stored]),
    [STORED, 'password'],
  ],
};

describe.each([
  ['the default import', imported],
  ['named imports', named],
  ['require', required],
])('through %s', (_, ours) => {
  test.each(Object.keys(CALLS))(
    '%s is as in bcrypt: sync, as a promise and with a callback',
    async (name) => {
      const ways = [
        (library, args) => library[`${name}Sync`](...args),
        (library, args) => library[name](...args),
        (library, args) => called(library[name], args),
      ];
      for (const [i, args] of CALLS[name].entries())
        for (const way of ways)
          expect(await outcomeOf(() => way(ours, args)), `case ${i}, ${way}`).toEqual(
            await outcomeOf(() => way(native, args)),
          );
    },
  );

  test.each([
    ['getRounds', native],
    ['getSalt', bcryptjs],
    ['truncates', bcryptjs],
  ])('%s is as in its package', async (name, theirs) => {
    for (const value of [
      STORED,
      SALT,
      ...DAMAGED,
      ...WRONG,
      ...PASSWORDS,
      'é'.repeat(36),
      'é'.repeat(37),
    ])
      expect(await outcomeOf(() => ours[name](value))).toEqual(
        await outcomeOf(() => theirs[name](value)),
      );
  });
});

test.each(['hash', 'compare'])('%s with a misplaced callback fails as in bcrypt', async (name) => {
  for (const way of [
    (library) => called(library[name], []),
    (library) => called(library[name], ['password']),
    (library) => library[name]('password', STORED, 'no function'),
  ])
    expect(await outcomeOf(() => way(imported))).toEqual(await outcomeOf(() => way(native)));
});

test.each(['2a', '2b', '2y'])(
  "bcryptjs's $%s$ rows match, at any length, and it reads ours",
  async (version) => {
    for (const password of PASSWORDS.filter(
      (one) => typeof one === 'string' && one.isWellFormed(),
    )) {
      const stored = bcryptjs.hashSync(password, SALT.replace('2b', version));
      expect([
        await imported.compare(password, stored),
        imported.compareSync(password, stored),
      ]).toEqual([true, true]);
      expect(await imported.compare(`!${password}`, stored)).toBe(false);
      expect(bcryptjs.compareSync(password, await imported.hash(password, 4))).toBe(true);
    }
  },
);

test("bcryptjs's progress callback begins at 0 and ends at 1", async () => {
  const onProgress = vi.fn();
  await new Promise((resolve) => imported.hash('password', 4, resolve, onProgress));
  expect([onProgress.mock.calls[0], onProgress.mock.lastCall]).toEqual([[0], [1]]);
});

test("bcryptjs's seed length is passed over", async () => {
  for (const { genSalt, genSaltSync } of [bcryptjs, imported]) {
    const byCallback = new Promise((resolve) => genSalt(5, 20, (_, salt) => resolve(salt)));
    for (const salt of [genSaltSync(5, 20), await genSalt(5, 20), await byCallback])
      expect(salt).toMatch(/^\$2b\$05\$.{22}$/);
  }
});

test('the async calls are jobs of the pool, and an error in a callback is uncaught', async () => {
  const source = `
    import bcrypt from 'hashlanes/compat/bcrypt';
    process.on('uncaughtException', async (error, origin) => console.log(origin, (await h.runtimeInfo()).completed));
    bcrypt.hash('password', 4, () => { throw new Error('mine'); });`;
  expect(await runModule(source)).toBe('uncaughtException 1');
});
