import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blake2b } from '@noble/hashes/blake2.js';
import { afterAll, expect, test } from 'vitest';
import { hex } from '../support/bytes.js';
import { root } from '../support/node.js';

const cwd = mkdtempSync(join(tmpdir(), 'hashlanes-checksum-'));
afterAll(() => rmSync(cwd, { recursive: true }));

const MAIN = join(root, 'examples/checksum/main.js');
function run(program, args, input) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, input });
  return { status, stdout: String(stdout), stderr: String(stderr) };
}
const checksum = (args, input) => run(process.execPath, [MAIN, '-a', 'sha256', ...args], input);

const FILES = ['plain', 'with space é', '*star', 'back\\slash\nbreak'];
for (const file of FILES) writeFileSync(join(cwd, file), `in ${file}`);
const sums = run('sha256sum', FILES.slice(0, 2)).stdout;
const ALL_OK = { status: 0, stdout: 'plain: OK\nwith space é: OK\n', stderr: '' };

test('it prints and checks what sha256sum does', () => {
  const theirs = run('sha256sum', [...FILES, '-'], 'piped');
  expect(checksum([...FILES, '-'], 'piped')).toEqual(theirs);
  const list = run('sha256sum', FILES).stdout;
  expect(checksum(['-c'], list)).toEqual(run('sha256sum', ['-c'], list));
});

test('a length and a key go to the hash', () => {
  const digest = blake2b(Buffer.from('piped'), { dkLen: 20, key: Buffer.from('in plain') });
  expect(checksum(['-a', 'blake2b', '-l', '20', '-k', 'plain'], 'piped').stdout).toBe(
    `${hex(digest)}  -\n`,
  );
});

test.each(
  Object.entries({
    CRLF: sums.replaceAll('\n', '\r\n'),
    'a byte order mark': `\ufeff${sums}`,
    'UTF-16': Buffer.from(`\ufeff${sums}`, 'utf16le'),
    'upper-case hex': sums.replace(/^\w+/gm, (digest) => digest.toUpperCase()),
    'blank lines and comments': `\n# SHA-256\n${sums.replace('\n', '\n \t\n')}\n`,
    'the * marker': sums.replaceAll('  ', ' *'),
    'trailing spaces': sums.replaceAll('\n', ' \n'),
    'one space': sums.replaceAll('  ', ' '),
    'no final line break': sums.trimEnd(),
    "BSD's form": run('sha256sum', ['--tag', ...FILES.slice(0, 2)]).stdout,
  }),
)('a check file may have %s', (_, content) => {
  writeFileSync(join(cwd, 'sums'), content);
  expect(checksum(['--check', 'sums'])).toEqual(ALL_OK);
});

test.each([
  [`${'0'.repeat(64)}  plain`, 'plain: FAILED\n', /1 did not match by sha256/],
  [`${'0'.repeat(64)}  missing`, 'missing: FAILED open or read\n', /missing: ENOENT/],
  [`${sums.slice(0, 62)}  plain`, '', /line 1 has 62 digits, but sha256 gives 64/],
  [`SHA3-256 (plain) = ${'0'.repeat(64)}`, '', /line 1 needs --algorithm sha3_256/],
  ['some words', '', /line 1 is not a digest and a file name/],
])('%s fails, and the rest is still checked', (line, printed, complaint) => {
  expect(checksum(['-c'], `${line}\n${sums}`)).toEqual({
    status: 1,
    stdout: printed + ALL_OK.stdout,
    stderr: expect.stringMatching(complaint),
  });
});

test.each([
  [['-c'], 1, 'nothing to check'],
  [['-c', 'missing'], 1, 'ENOENT'],
  [['.'], 1, 'EISDIR'],
  [['-a', 'md5'], 2, 'no algorithm md5'],
  [['-a', 'kmac128'], 2, 'key must be'],
  [['--nonsense'], 2, 'Unknown option'],
])('%j is an error', (args, status, message) => {
  expect(checksum(args, '')).toEqual({
    status,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('only a terminal gets a progress bar', () => {
  writeFileSync(join(cwd, 'large'), '');
  truncateSync(join(cwd, 'large'), 2 ** 28);
  const line = run('sha256sum', ['large']).stdout;
  expect(checksum(['large'])).toEqual({ status: 0, stdout: line, stderr: '' });
  const { stdout } = run('script', [
    '-qec',
    `'${process.execPath}' '${MAIN}' -a sha256 large`,
    '/dev/null',
  ]);
  expect(stdout).toMatch(/\[#+ *\] \d+% {2}\d+ MB {2}\d+ MB\/s/);
  expect(stdout).toContain(`\r\x1b[K${line.trim()}`);
});
