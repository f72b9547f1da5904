// `hashlanes inspect` and `hashlanes wrap`.
import { spawnSync } from 'node:child_process';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import wrapped from '../fixtures/wrapped-v1.json';
import { scratchFile } from '../support/files.js';
import { COMMAND } from '../support/node.js';
import { OLDER_ROWS, PASSWORD, rowOf } from '../support/older-rows.js';
import { hashlanes, policyFile } from './support.js';

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

describe('inspect', () => {
  const ARGON2 =
    '$argon2id$v=19$m=65536,t=2,p=1$c29tZXNhbHQ$CTFhFdXPJO1aFaMaO6Mm5c8y7cJHAph8ArZWb2GRPPc';
  const TABLE = [
    rowOf('bcrypt'),
    ARGON2,
    '$y$j9T$salt$hash',
    rowOf('bcrypt'),
    '!',
    rowOf('bcrypt').replace('04', '20'),
    rowOf('ldap-digest'),
  ].join('\n');
  const SURVEY = {
    status: 1,
    stderr: '',
    stdout: expect.stringContaining(`line 3: it is a yescrypt hash, which no format reads
line 6: the cost of bcrypt is 20, but limits.maxBcryptCost is 16; raise that limit in a policy, and pass that with --policy
2  bcrypt  cost=4
1  argon2id  v=19,m=65536,t=2,p=1
1  beyond the limits
1  ldap-digest (sha1)
1  no password
1  unreadable
7  in all
The slowest kind, argon2id v=19,m=65536,t=2,p=1, takes `),
  };

  test.each(
    Object.entries({
      'a clean list': TABLE,
      CRLF: `${TABLE.replaceAll('\n', '\r\n')}\r\n`,
      CR: TABLE.replaceAll('\n', '\r'),
      'a byte order mark': `\ufeff${TABLE}`,
      'UTF-16': utf16(TABLE.replaceAll('\n', '\r\n')),
      'big-endian UTF-16': utf16(TABLE).swap16(),
      'padding and blank lines': ` ${TABLE.replaceAll('\n', '  \t\n ')}\n\n \n`,
    }),
  )('%s gives the counts, and the lines that would not log in', (_, list) => {
    expect(hashlanes(['inspect', scratchFile(list)])).toEqual(SURVEY);
    expect(hashlanes(['inspect'], list)).toEqual(SURVEY);
  });

  test('it reads every row that needs no settings, plain or wrapped', () => {
    const rows = OLDER_ROWS.filter(
      ({ format, formats }) => formats.length > 1 || format === 'keycloak',
    );
    const result = hashlanes(
      ['inspect'],
      [...rows, wrapped.rows[0]].map(({ stored }) => stored).join('\n'),
    );
    expect(result).toEqual({
      status: 0,
      stderr: '',
      stdout: expect.stringMatching(/ wrapped .* in v=19,m=/),
    });
  });

  test.each([64, 70, 83])('a row that was cut to %i characters is listed', (length) => {
    expect(hashlanes(['inspect'], ARGON2.slice(0, length))).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^line 1: .*cut (it )?off/),
    });
  });

  test('a line end that two reads share counts once', () => {
    const list = `${' '.repeat(4094)}\r\n`.repeat(15).concat(' '.repeat(4095), '\r\n"quoted"');
    expect(hashlanes(['inspect', scratchFile(list)]).stdout).toContain(
      'line 17: it is wrapped in quotes',
    );
  });

  test('a million rows, each with other costs, and a line of 100 MB take a small heap', () => {
    const rows = Array.from({ length: 1e6 }, (_, i) =>
      ARGON2.replace('65536', 8 + (i % 50_000)).replace('t=2', `t=${1 + Math.floor(i / 50_000)}`),
    );
    const file = scratchFile(`${rows.join('\n')}\n${'x'.repeat(1e8)}`);
    const { status, stdout } = hashlanes(['inspect', file], '', {
      NODE_OPTIONS: '--max-old-space-size=24',
    });
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /^line 1000001: it is longer than 4096 characters\n 999000 {2}argon2id {2}other costs\n.*\n1000001 {2}in all\n/s,
    );
  });
});

const CURRENT =
  '$argon2id$v=19$m=8,t=1,p=1$c29tZXNhbHQ$CTFhFdXPJO1aFaMaO6Mm5c8y7cJHAph8ArZWb2GRPPc';
const USERS = [
  ['id', 'password_hash', 'name'],
  ['7', rowOf('bcrypt'), 'Ada'],
  ['8', CURRENT, 'Zoë'],
  ['9', '$y$j9T$salt$hash', 'Max'],
  ['10', null, 'Eve'],
];

const joined = (delimiter, absent, quote = (field) => field) =>
  USERS.map(
    (row) => `${row.map((field) => (field === null ? absent : quote(field))).join(delimiter)}\n`,
  ).join('');
const CSV = joined(',', '', (field) => (field.includes(',') ? `"${field}"` : field));
const ruled = (text, rule) => text.replace('\n', `\n${rule}\n`);

function survey(table, ...more) {
  const { status, stdout, stderr } = hashlanes(
    ['inspect', '--column', 'password_hash', '--json', ...more],
    table,
  );
  return { status, stderr, ...(stdout && JSON.parse(stdout)) };
}

describe('inspect --column', () => {
  test.each(
    Object.entries({
      "psql's CSV": [CSV, 4],
      "psql's unaligned form": [`${joined('|', '')}(4 rows)\n`, 4],
      "psql's aligned form": [`${ruled(joined(' | ', ''), '----+----+----')}(4 rows)\n\n`, 5],
      "PostgreSQL's COPY": [joined('\t', '\\N'), 4],
      "MySQL's batch mode": [joined('\t', 'NULL'), 4],
      "MySQL's boxes": [
        `+--+--+\n${ruled(joined(' | ', 'NULL').replace(/.+/g, '| $& |'), '+--+--+')}+--+--+\n`,
        6,
      ],
      "Excel's semicolons": [`\ufeffsep=;\r\n${joined(';', '').replaceAll('\n', '\r\n')};;\r\n`, 5],
      "Excel's Unicode text": [utf16(joined('\t', '')), 4],
      'quotes around every field': [joined(',', '""', (field) => `"${field}"`), 4],
      'blank lines': [`\n${CSV.replaceAll('\n', '\n\n')}`, 8],
      'a line end inside a field': [CSV.replace('Ada', '"Ada\r\nKing"'), 5],
      'a header in capitals': [CSV.replace('password_hash', 'PASSWORD_HASH'), 4],
    }),
  )('reads %s', (_, [table, line]) => {
    expect(survey(table)).toMatchObject({
      status: 1,
      stderr: '',
      total: 4,
      kinds: ['argon2id', 'bcrypt', 'no password', 'unreadable'].map((format) => ({
        format,
        count: 1,
      })),
      faults: [{ cause: expect.stringContaining('yescrypt'), count: 1, rows: [{ line, id: '9' }] }],
    });
  });

  test('reads a table of one column, whose Argon2 hashes have no quotes', () => {
    expect(survey(`password_hash\n${CURRENT}\n`)).toMatchObject({ status: 0, total: 1 });
  });

  test.each([
    [CSV.replace('password_hash', 'pw'), 'no column password_hash; it has id, pw, name'],
    [CSV.replace('name', 'password_hash'), 'several columns named password_hash'],
    [CSV.slice(CSV.indexOf('\n') + 1), 'seems to have no header'],
    [CSV.replace('Max', '"Max'), 'is not closed'],
    ['', 'the table is empty'],
  ])('refuses a table that it cannot read, and quotes no hash: case %#', (table, why) => {
    const { status, stderr } = survey(table);
    expect([status, stderr]).toEqual([2, expect.stringContaining(why)]);
    expect(stderr).not.toContain('$');
  });

  test('does not guess at a record with too many fields', () => {
    expect(survey(joined(',', '')).faults[0]).toMatchObject({
      cause: expect.stringContaining("header's 3 fields"),
      rows: [{ line: 3 }],
    });
  });

  test('is advised for a table that was given without it', () => {
    expect(hashlanes(['inspect'], CSV).stderr).toContain('--column');
  });

  test('gives each cause once, with advice that the command can take', () => {
    const table = `id,password_hash\n${Array.from({ length: 300 }, (_, i) => `u${i},${'ab'.repeat(16)}\n`).join('')}`;
    const [first, ...rest] = hashlanes(
      ['inspect', '--column', 'password_hash'],
      table,
    ).stdout.split('\n');
    expect(first).toMatch(/^line 2 \(u0\), .* and 295 more: .*digestFormat.* with --policy$/);
    expect(rest).toEqual(['300  unreadable', '300  in all', '']);
    expect(survey(table).faults[0].rows).toHaveLength(300);
    expect(
      survey(table, '--policy', policyFile('formats: [f.digestFormat({ hash: h.md5 })]')).status,
    ).toBe(0);
  });

  test("holds rows to the policy's limits and peppers", () => {
    const table = `password_hash\n${rowOf('bcrypt').replace('04', '05')}\n${CURRENT.replace('p=1', 'p=1,keyid=YQ')}\n`;
    expect(survey(table).status).toBe(0);
    const { kinds } = survey(table, '--policy', policyFile('limits: { maxBcryptCost: 4 }'));
    expect(kinds.map(({ format }) => format)).toEqual(['beyond the limits', 'unknown pepper']);
  });

  test('counts the rows of each pepper', () => {
    const rows = ['YQ', 'Yg', 'Yg'].map((id) => CURRENT.replace('p=1', `p=1,keyid=${id}`));
    const policy = policyFile(`peppers: ['a', 'b'].map((id) => ({ id, secret: id }))`);
    const { kinds } = survey(`password_hash\n${rows.join('\n')}`, '--policy', policy);
    expect(kinds.map(({ count, costs }) => [count, costs.split(',').at(-1)])).toEqual([
      [2, 'pepper="b"'],
      [1, 'pepper="a"'],
    ]);
  });

  test('times the slowest kind, and says if the deadline must rise', () => {
    const table = `${CSV}11,${rowOf('bcrypt').replace('04', '10')},Sam\n`;
    const slowestUnder = (ms) =>
      survey(table, '--policy', policyFile(`minimumFailureMs: ${ms}`)).slowest;
    const slowest = slowestUnder(10);
    expect(slowest).toMatchObject({ format: 'bcrypt', costs: 'cost=10', minimumFailureMs: 10 });
    expect(slowest.neededMs).toBeGreaterThanOrEqual(2 * slowest.ms);
    expect(slowestUnder(60_000)).not.toHaveProperty('neededMs');
  });
});

describe('wrap', () => {
  const argsFor = (policy) => ['wrap', '--column', 'password_hash', '--policy', policy];

  test('writes the records that changed, and names the rows that it cannot wrap', async () => {
    const policy = policyFile(`peppers: [{ id: '1', secret: 'a pepper' }]`);
    const { status, stdout, stderr } = hashlanes(argsFor(policy), joined('|', ''));
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^hashlanes: line 4 \(9\): .*yescrypt.*\n$/),
    ]);
    const records = parse(stdout);
    expect(records).toEqual([
      [...USERS[0], 'wrapped'],
      [...USERS[1], expect.stringContaining('$hashlanes-wrapped$')],
    ]);
    expect(await (await import(policy)).default.verify(records[1][3], PASSWORD)).toBe(true);
  });

  test.each(['|', '\t'])(
    "gives no user another's hash where a stray quote joins lines of %j",
    (delimiter) => {
      const names = ['"Bob', 'Cy', 'Al "Big"', 'Di'];
      const lines = [
        ['id', 'name', 'password_hash'],
        ...names.map((name, id) => [id, name, rowOf('bcrypt')]),
      ];
      const { status, stdout, stderr } = hashlanes(
        argsFor(policyFile()),
        lines.map((line) => line.join(delimiter)).join('\n'),
      );
      expect([status, stderr]).toEqual([1, expect.stringContaining('line 2: a quote joins it')]);
      expect(parse(stdout).map(([id]) => id)).toEqual(['id', '3']);
    },
  );

  test('refuses a table that has its column already', () => {
    const outcome = hashlanes(
      argsFor(policyFile()),
      `password_hash,wrapped\n${rowOf('bcrypt')},x\n`,
    );
    expect(outcome).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('named wrapped'),
    });
  });

  test("keeps the policy's log out of the table, and ends despite its timer", () => {
    const policy = policyFile(`limits: (console.log('loaded'), setInterval(() => {}, 1000), {})`);
    const options = {
      input: `password_hash\n${rowOf('bcrypt')}\n`,
      encoding: 'utf8',
      timeout: 20_000,
    };
    const { status, stdout, stderr } = spawnSync(COMMAND, argsFor(policy), options);
    expect([status, stderr, parse(stdout).length]).toEqual([0, 'loaded\n', 2]);
  });

  test('writes every field as it was read', () => {
    const fields = [
      '007',
      ' padded ',
      '',
      '""',
      '\\N',
      'NULL',
      '=1+1',
      '"a,b"',
      '"say ""hi"""',
      '"a\r\nb"',
      'caf\xe9',
      '\xc3\xa0',
    ];
    const record = `${fields},${rowOf('bcrypt')}   `;
    const table = Buffer.from(
      `${fields.map((_, i) => `c${i}`)},password_hash\n${record}\n`,
      'latin1',
    );
    const { stdout } = spawnSync(COMMAND, argsFor(policyFile()), {
      input: table,
      encoding: 'latin1',
    });
    expect(stdout).toContain(`,wrapped\n${record},"$hashlanes-wrapped$`);
  });

  test('keeps the order of many rows in a small heap, whatever queue the policy allows', () => {
    const count = 30_000;
    const rows = Array.from(
      { length: count },
      (_, i) => `${i},${rowOf('ldap-digest')},${'x'.repeat(1000)}\n`,
    );
    const args = [
      ...argsFor(policyFile('...h.configure({ maxQueue: 0 })')),
      scratchFile(`id,password_hash,more\n${rows.join('')}`),
    ];
    const { status, stdout } = hashlanes(args, '', { NODE_OPTIONS: '--max-old-space-size=24' });
    expect(status).toBe(0);
    expect(
      stdout
        .split('\n')
        .slice(1, -1)
        .map((line) => Number.parseInt(line, 10)),
    ).toEqual(rows.map((_, i) => i));
  });

  test('shows progress on a terminal', () => {
    const policy = policyFile('costs: h.presets.owasp');
    const table = scratchFile(`password_hash\n${`${rowOf('bcrypt')}\n`.repeat(40)}`);
    const command = `${[COMMAND, ...argsFor(policy), table].join(' ')} > /dev/null`;
    expect(String(spawnSync('script', ['-qec', command, '/dev/null']).stdout)).toMatch(
      /\d+ rows {2}\d+ a second/,
    );
  });
});
