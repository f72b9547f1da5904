// The `hashlanes` command. sum.test.js has its `sum`.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import argon2 from 'argon2';
import bcryptjs from 'bcryptjs';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import wrapped from '../fixtures/wrapped-v1.json';
import { scratchFile } from '../support/files.js';
import { COMMAND } from '../support/node.js';
import { OLDER_ROWS, PASSWORD, rowOf } from '../support/older-rows.js';

function hashlanes(args, input = '', variables = {}) {
  const env = { ...process.env, ...variables };
  const { status, stdout, stderr } = spawnSync(COMMAND, args, {
    input,
    env,
    maxBuffer: 2 ** 28,
  });
  return { status, stdout: String(stdout), stderr: String(stderr) };
}

const CHEAP = ['--memory-kib', '64', '--passes', '1', '--parallelism', '2'];
const [OK, FAILED] = [
  { status: 0, stdout: 'OK\n', stderr: '' },
  { status: 1, stdout: 'FAILED\n', stderr: '' },
];
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

test('it has a version, and help for each command', () => {
  expect(hashlanes(['--version'])).toEqual({ ...OK, stdout: `${version}\n` });
  for (const name of ['hash', 'verify', 'calibrate', 'inspect', 'sum']) {
    expect(hashlanes(['--help']).stdout).toContain(`\n  ${name} `);
    expect(hashlanes([name, '--help'])).toEqual({
      ...OK,
      stdout: expect.stringContaining(`Usage: hashlanes ${name}`),
    });
  }
});

test.each([
  [[], 'name a command'],
  [['hunter2'], 'there is no such command'],
  [['hash', 'hunter2'], 'a password is read from the terminal'],
  [['verify', rowOf('bcrypt'), 'hunter2'], 'a password is read from the terminal'],
  [['verify'], 'needs the stored hash'],
  [['verify', '=19=65536,t=3,p=4'], 'were expanded, as by a shell'],
  [['hash'], 'the password is empty'],
  [['hash', '--preset', 'strong'], '--preset must be one of owasp'],
  [['hash', '--passes', '2.5'], '--passes must be a whole number'],
  [['hash', '--cost', '10'], '--cost needs --bcrypt'],
  [['hash', '--bcrypt', '--pepper-env', 'HOME'], '--pepper-env cannot go with --bcrypt'],
  [['hash', '--pepper-env', 'hunter2'], 'is not set'],
  [['calibrate', '--max-memory-kib', '8'], "OWASP's minimum"],
  [['inspect', 'no such file'], 'ENOENT'],
])('%j fails, says why, and repeats no secret', (args, why) => {
  const result = hashlanes(args, '\n');
  expect(result).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(why) });
  expect(result.stderr).not.toContain('hunter2');
});

describe('hash', () => {
  test.each([
    [[], 'm=65536,t=3,p=4'],
    [['--preset', 'OWASP', '--passes', '3'], 'm=19456,t=3,p=1'],
    [CHEAP, 'm=64,t=1,p=2'],
  ])('%j writes what the argon2 package reads', async (args, costs) => {
    const { stdout } = hashlanes(['hash', ...args], ` ${PASSWORD} \n\n`);
    expect(stdout).toContain(`$argon2id$v=19$${costs}$`);
    expect(await argon2.verify(stdout.trim(), ` ${PASSWORD} \n`)).toBe(true);
  });

  test('--bcrypt writes what bcryptjs reads, and cuts no password', () => {
    const { stdout } = hashlanes(['hash', '--bcrypt', '--cost', '5', '--prefix', '2y'], PASSWORD);
    expect([stdout.slice(0, 7), bcryptjs.compareSync(PASSWORD, stdout.trim())]).toEqual([
      '$2y$05$',
      true,
    ]);
    expect(hashlanes(['hash', '--bcrypt'], 'x'.repeat(73))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('at most 72'),
    });
  });

  test('a pepper comes from the environment', async () => {
    const [option, variables] = [['--pepper-env', 'PEPPER'], { PEPPER: 'a pepper' }];
    const stored = hashlanes(['hash', ...CHEAP, ...option], PASSWORD, variables).stdout.trim();
    expect(await argon2.verify(stored, PASSWORD, { secret: Buffer.from('a pepper') })).toBe(true);
    expect(hashlanes(['verify', stored, ...option], PASSWORD, variables)).toEqual(OK);
    expect(hashlanes(['verify', stored], PASSWORD)).toEqual(FAILED);
    const fromBefore = hashlanes(['hash', ...CHEAP], PASSWORD).stdout;
    expect(hashlanes(['verify', fromBefore, ...option], PASSWORD, variables)).toEqual(OK);
    expect(hashlanes(['hash', ...option], PASSWORD, { PEPPER: '\ufffd' }).stderr).toContain(
      'not UTF-8',
    );
  });
});

describe('verify', () => {
  test.each(['bcrypt', 'django-pbkdf2', 'ldap-digest', 'keycloak'])('reads %s', (format) => {
    expect(hashlanes(['verify', rowOf(format)], `${PASSWORD}\n`)).toEqual(OK);
    expect(hashlanes(['verify', rowOf(format)], 'wrong\n')).toEqual(FAILED);
  });

  test('reads a wrapped row', () => {
    const [plain, peppered] = wrapped.rows.map(({ stored }) => stored);
    expect(hashlanes(['verify', plain], PASSWORD)).toEqual(OK);
    const variables = { PEPPER: wrapped.pepper.secret };
    expect(hashlanes(['verify', peppered, '--pepper-env', 'PEPPER'], PASSWORD, variables)).toEqual(
      OK,
    );
    expect(hashlanes(['verify', peppered], PASSWORD).status).toBe(2);
  });

  test('takes a password as any shell pipes it', () => {
    for (const input of [
      `${PASSWORD}\r\n`,
      `\ufeff${PASSWORD}\r\n`,
      utf16(`${PASSWORD}\r\n`),
      PASSWORD.normalize('NFD'),
    ])
      expect(hashlanes(['verify', rowOf('bcrypt')], input)).toEqual(OK);
  });
});

describe('on a terminal', () => {
  /** Types each answer at a prompt. Gives the exit code, and all that the terminal showed. */
  async function type(command, answers) {
    const terminal = spawn('script', ['-qec', `'${COMMAND}' ${command}`, '/dev/null'], {
      env: { ...process.env, TERM: 'dumb' },
    });
    let shown = '';
    terminal.stdout.on('data', (chunk) => {
      shown += chunk;
      if (/(Password|Again): $/.test(shown)) terminal.stdin.write(answers.shift());
    });
    const [status] = await once(terminal, 'close');
    return { status, shown };
  }
  const HASH = `hash ${CHEAP.join(' ')}`;

  test('hash asks twice, shows nothing, and lets a slip be erased', async () => {
    const { status, shown } = await type(HASH, [`${PASSWORD}é\x7f\r`, `${PASSWORD}\r`]);
    const [, stored] = /^Password: \r+\nAgain: \r+\n(\S+)\r\n$/.exec(shown);
    expect([status, await argon2.verify(stored, PASSWORD)]).toEqual([0, true]);
  });

  test.each([
    [HASH, ['one\r', 'two\r'], 2, 'the two passwords differ'],
    [HASH, [Buffer.from('caféx\r', 'latin1')], 2, 'does not send UTF-8'],
    [HASH, ['one\x03'], 130, ''],
    [HASH, ['\x04'], 2, 'no password was typed'],
    [`verify '${rowOf('bcrypt')}'`, [`${PASSWORD}\r`], 0, 'OK'],
  ])('%s with %j exits with %i', async (command, answers, status, text) => {
    expect(await type(command, answers)).toEqual({ status, shown: expect.stringContaining(text) });
  });
});

test('calibrate prints costs and a rate', () => {
  const { status, stdout } = hashlanes([
    'calibrate',
    '--target-ms',
    '1',
    '--max-memory-kib',
    '32768',
  ]);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^\{ memoryKiB: 19456, passes: 2, parallelism: 4 \}\n.* [\d.]+ logins a second\.\n$/,
  );
});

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
    stdout: `line 3: it is a yescrypt hash, which no format reads
line 6: the cost of bcrypt is 20, but limits.maxBcryptCost is 16
2  bcrypt  cost=4
1  argon2id  v=19,m=65536,t=2,p=1
1  beyond the limits
1  ldap-digest (sha1)
1  no password
1  unreadable
7  in all
`,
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
    expect(result).toEqual({ ...OK, stdout: expect.stringMatching(/ wrapped .* in v=19,m=/) });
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
    const rows = Array.from({ length: 1e6 }, (_, i) => ARGON2.replace('65536', 8 + i));
    const file = scratchFile(`${rows.join('\n')}\n${'x'.repeat(1e8)}`);
    const { status, stdout } = hashlanes(['inspect', file], '', {
      NODE_OPTIONS: '--max-old-space-size=24',
    });
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /^line 1000001: it is longer than 4096 characters\n 999000 {2}argon2id {2}other costs\n.*\n1000001 {2}in all\n$/s,
    );
  });
});
