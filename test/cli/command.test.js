// The `hashlanes` command. sum.test.js has its `sum`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import argon2 from 'argon2';
import bcryptjs from 'bcryptjs';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import wrapped from '../fixtures/wrapped-v1.json';
import { COMMAND } from '../support/node.js';
import { PASSWORD, rowOf } from '../support/older-rows.js';
import { hashlanes, policyFile } from './support.js';

const CHEAP = ['--memory-kib', '64', '--passes', '1', '--parallelism', '2'];
const [OK, FAILED] = [
  { status: 0, stdout: 'OK\n', stderr: '' },
  { status: 1, stdout: 'FAILED\n', stderr: '' },
];
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

test('it has a version, and help for each command', () => {
  expect(hashlanes(['--version'])).toEqual({ ...OK, stdout: `${version}\n` });
  for (const name of ['hash', 'verify', 'calibrate', 'inspect', 'wrap', 'sum']) {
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
  [['hash', '--bcrypt', '--policy', 'a.js'], '--bcrypt cannot go with --policy'],
  [['hash', '--policy', 'missing.js'], '--policy missing.js did not load'],
  [['verify', rowOf('bcrypt'), '--policy', 'vitest.config.js'], 'the result of createPasswords'],
  [['wrap', '--column', 'hash'], 'wrap needs --policy and --column'],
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

  test("--policy writes a row that the server's own policy takes for current", async () => {
    const policy = policyFile(`peppers: [{ id: '2027', secret: 'a pepper' }]`);
    const stored = hashlanes(['hash', '--policy', policy], PASSWORD).stdout.trim();
    const { default: passwords } = await import(policy);
    expect([await passwords.verify(stored, PASSWORD), passwords.inspect(stored).isCurrent]).toEqual(
      [true, true],
    );
    expect(await argon2.verify(stored, PASSWORD, { secret: Buffer.from('a pepper') })).toBe(true);
    expect(hashlanes(['verify', stored, '--policy', policy], PASSWORD)).toEqual(OK);
    expect(hashlanes(['verify', stored, '--policy', policy], 'wrong')).toEqual(FAILED);
    expect(hashlanes(['verify', stored], PASSWORD)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--policy'),
    });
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
    const policy = policyFile(`peppers: [${JSON.stringify(wrapped.pepper)}]`);
    expect(hashlanes(['verify', peppered, '--policy', policy], PASSWORD)).toEqual(OK);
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
