// `hashlanes sum` beside the tools that it stands in for.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { blake2b } from '@noble/hashes/blake2.js';
import { blake3 } from '@noble/hashes/blake3.js';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { hex } from '../support/bytes.js';
import { COMMAND as MAIN } from '../support/node.js';

const cwd = mkdtempSync(join(tmpdir(), 'hashlanes-checksum-'));
afterAll(() => rmSync(cwd, { recursive: true }));

function run(program, args, input) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, input });
  return { status, stdout: String(stdout), stderr: String(stderr) };
}
const byDefault = (args, input) => run(MAIN, ['sum', ...args], input);
const checksum = (args, input) => byDefault(['-a', 'sha256', ...args], input);

const FILES = ['plain', 'with space é', '*star', 'back\\slash\nbreak'];
for (const file of FILES) writeFileSync(join(cwd, file), `in ${file}`);
const sums = run('sha256sum', FILES.slice(0, 2)).stdout;
const ALL_OK = { status: 0, stdout: 'plain: OK\nwith space é: OK\n', stderr: '' };

test('it prints and checks what sha256sum does', () => {
  const theirs = run('sha256sum', [...FILES, '-'], 'piped');
  expect(byDefault([...FILES, '-'], 'piped')).toEqual(theirs);
  const list = run('sha256sum', FILES).stdout;
  expect(byDefault(['-c'], list)).toEqual(run('sha256sum', ['-c'], list));
});

test.each([
  ['md5', 'md5sum'],
  ['sha1', 'sha1sum'],
  ['SHA-512', 'sha512sum'],
  ['blake2b', 'b2sum'],
  ['BLAKE2b-256', 'b2sum', '-l', '256'],
])('with %s it prints and checks the lists of %s', (name, program, ...args) => {
  const theirs = run(program, [...args, ...FILES.slice(0, 2)]);
  expect(checksum(['-a', name, ...FILES.slice(0, 2)])).toEqual(theirs);
  expect(checksum(['-a', name, '-c'], theirs.stdout)).toEqual(ALL_OK);
  expect(checksum(['-a', name, '--tag', ...FILES])).toEqual(
    run(program, [...args, '--tag', ...FILES]),
  );
});

test('a file that the workers read has the digest of BLAKE3, and a checksum has its own', () => {
  const bytes = Buffer.alloc(5 * 2 ** 20 + 1, 'seven b');
  writeFileSync(join(cwd, 'medium'), bytes);
  expect(checksum(['-a', 'blake3', 'medium']).stdout).toBe(`${hex(blake3(bytes))}  medium\n`);
  expect(checksum(['-a', 'crc32'], '123456789').stdout).toBe('cbf43926  -\n');
});

test('every algorithm in the help checks a line that names it', async () => {
  const names = /Algorithms: (.*)/.exec(byDefault(['-h']).stdout)[1].split(' ');
  expect(names).toEqual(expect.arrayContaining(['blake3', 'sha384', 'xxh3_64', 'fsb256']));
  const hashes = { ...(await import('hashlanes')), ...(await import('hashlanes/research')) };
  const list = names.map((name) => `${name} (plain) = ${hex(hashes[name]('in plain'))}\n`);
  expect(byDefault(['-c'], list.join(''))).toEqual({
    ...ALL_OK,
    stdout: 'plain: OK\n'.repeat(names.length),
  });
});

test('lines that name their algorithm need no --algorithm, and fail for a changed file', () => {
  const commands = [
    ...['sha256sum', 'md5sum', 'sha1sum', 'b2sum', 'b2sum -l 256'].map((tool) => `${tool} --tag`),
    ...'sha256 sha512-256 sha3-256 md5 ripemd160 sm3 blake2b512 blake2s256 shake128 shake256'
      .split(' ')
      .map((name) => `openssl dgst -${name}${name === 'shake128' ? ' -xoflen 16' : ''}`),
  ];
  const file = 'a (1) = b.txt';
  writeFileSync(join(cwd, file), 'as listed');
  const list = run('sh', [
    '-c',
    commands.map((command) => `${command} '${file}'`).join(';'),
  ]).stdout;
  const all = (verdict) => `${file}: ${verdict}\n`.repeat(commands.length);
  expect(byDefault(['-c'], list)).toEqual({ ...ALL_OK, stdout: all('OK') });
  writeFileSync(join(cwd, file), 'changed');
  expect(byDefault(['-c'], list)).toEqual({
    status: 1,
    stdout: all('FAILED'),
    stderr: `hashlanes: -: ${commands.length} did not match\n`,
  });
});

test.each([
  ['a cut-off SHAKE digest', [], 'SHAKE-128(plain)= 00', /has 2 digits/],
  ['a cut-off BLAKE2b digest', [], `BLAKE2b (plain) = ${'0'.repeat(64)}`, /blake2b gives 128/],
  ['a hash without the key', ['-k', 'plain'], `MD5 (plain) = ${'0'.repeat(32)}`, /line 1 .*key/],
  ["md5sum's list", [], run('md5sum', ['plain']).stdout, /32 digits.*--algorithm/],
])('%s is refused with its cause', (_, args, list, complaint) => {
  expect(byDefault(['-c', ...args], list)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(complaint),
  });
});

const SIGNED = `-----BEGIN PGP SIGNED MESSAGE-----
Hash: SHA512

- ${sums}-----BEGIN PGP SIGNATURE-----
Comment: not a real signature

bm90IGEgcmVhbCBzaWduYXR1cmU=
=AAAA
-----END PGP SIGNATURE-----
`;

test('a list inside a PGP signature passes, with a word that the signature was not checked', () => {
  for (const list of [SIGNED, SIGNED.replaceAll('\n', '\r\n')])
    expect(checksum(['-c'], list)).toEqual({
      ...ALL_OK,
      stderr: expect.stringMatching(/^[^\n]*gpg --verify[^\n]*\n$/),
    });
});

test.each([
  ['before the message', sums + SIGNED, 'line 1 is outside the signed message'],
  ['after the signature', SIGNED + sums, 'line 12 is outside the signed message'],
  ['in a signature without an end', SIGNED.replace(/-----END.*/, sums), 'has no end'],
])('a line %s does not pass', (_, list, complaint) => {
  expect(checksum(['-c'], list)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(complaint),
  });
});

test('a name in Windows-1252 asks for --encoding, and passes with it', () => {
  writeFileSync(join(cwd, 'café – €5'), 'in plain');
  const list = Buffer.from(`${sums.slice(0, 64)}  caf\xe9 \x96 \x805\r\n`, 'latin1');
  expect(checksum(['-c'], list)).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/line 1 .*not UTF-8.*--encoding windows-1252/),
  });
  expect(checksum(['-c', '--encoding', 'windows-1252'], list)).toEqual({
    ...ALL_OK,
    stdout: 'café – €5: OK\n',
  });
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
  [`SHA3-256 (plain) = ${'0'.repeat(64)}`, '', /line 1 is by sha3_256, but --algorithm is sha256/],
  [`SHA2-512/224(plain)= ${'0'.repeat(56)}`, '', /line 1 is by SHA2-512\/224, which is not among/],
  ['some words', '', /line 1 is not a digest and a file name/],
])('%s fails, and the rest is still checked', (line, printed, complaint) => {
  expect(checksum(['-c'], `${line}\n${sums}`)).toEqual({
    status: printed === 'plain: FAILED\n' ? 1 : 2,
    stdout: printed + ALL_OK.stdout,
    stderr: expect.stringMatching(complaint),
  });
});

test.each([
  [['-c'], 2, 'nothing to check'],
  [['-c', 'missing'], 2, 'ENOENT'],
  [['.'], 2, 'EISDIR'],
  [['-a', 'md4'], 2, 'no algorithm md4'],
  [['-a', 'tuplehash128'], 2, 'no algorithm tuplehash128'],
  [['-a', 'blake2b-256', '-l', '20'], 2, '--length is 20'],
  [['-c', '-e', 'klingon'], 2, 'klingon'],
  [['-a', 'kmac128'], 2, 'key must be'],
  [['-c', '--tag'], 2, '--tag cannot go with --check'],
  [['--quiet'], 2, '--quiet needs --check'],
  [['-l', '1e3'], 2, '--length must be a whole number'],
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
  const { stdout } = run('script', ['-qec', `'${MAIN}' sum -a sha3-256 large`, '/dev/null']);
  expect(stdout).toMatch(/\[#+ *\] \d+% {2}\d+ MB {2}\d+ MB\/s/);
  expect(stdout).toContain(`\r\x1b[K${checksum(['-a', 'sha3-256', 'large']).stdout.trim()}`);
});

test('every algorithm checks the line that its --tag writes', () => {
  const names = ['sha512_256', 'sha3_256', 'xxh3_64', 'blake2s-128', 'shake256', 'groestl256r1'];
  const list = names.map((name) => checksum(['-a', name, '--tag', 'plain']).stdout).join('');
  expect(byDefault(['-c'], list)).toEqual({
    ...ALL_OK,
    stdout: 'plain: OK\n'.repeat(names.length),
  });
});

test('--recursive takes the regular files in order, and follows no link to a folder', () => {
  mkdirSync(join(cwd, 'tree/b'), { recursive: true });
  for (const file of ['c', 'b/é', 'B']) writeFileSync(join(cwd, 'tree', file), file);
  symlinkSync('..', join(cwd, 'tree/b/up'));
  symlinkSync('c', join(cwd, 'tree/link'));
  run('mkfifo', ['tree/pipe']);
  expect(byDefault(['-r', 'tree/', 'plain'])).toEqual(
    run('sha256sum', ['tree/B', 'tree/b/é', 'tree/c', 'tree/link', 'plain']),
  );
});

test('a pipe that is named twice is read once, as by sha256sum', () => {
  const twice = (...command) =>
    run('sh', ['-c', 'head -c 3000000 /dev/zero | "$@" /dev/stdin /dev/stdin', 'sh', ...command]);
  expect(twice(MAIN, 'sum')).toEqual(twice('sha256sum'));
});

test.each(['--quiet', '--ignore-missing'])('%s prints what it does in sha256sum', (option) => {
  const list = `${sums}${'0'.repeat(64)}  missing\n`;
  expect(byDefault(['-c', option], list).stdout).toBe(
    run('sha256sum', ['-c', option], list).stdout,
  );
  expect(byDefault(['-c', option], `${'0'.repeat(64)}  missing\n`).status).toBe(2);
});

test("--ignore-missing passes over no file that is there: behind Windows' backslashes, or out of reach", () => {
  mkdirSync(join(cwd, 'folder'));
  writeFileSync(join(cwd, 'folder/changed'), 'changed');
  symlinkSync('loop', join(cwd, 'loop'));
  const check = (name) =>
    byDefault(['-c', '--ignore-missing'], `${sums}${'0'.repeat(64)}  ${name}\n`);
  expect(check('folder\\changed')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('folder/changed: FAILED'),
  });
  expect(check('loop').status).toBe(2);
});

test('a directory as standard input, and data in place of a list, are errors', () => {
  expect(run('sh', ['-c', `'${MAIN}' sum < .`])).toMatchObject({ status: 2, stdout: '' });
  expect(byDefault(['-c'], 'data\n'.repeat(2000))).toEqual({
    status: 2,
    stdout: '',
    stderr: 'hashlanes: -: it is not a list of digests\n',
  });
});

describe('names are bytes', () => {
  const inBytes = (script) => {
    const { status, stdout } = spawnSync('bash', ['-c', script], { cwd: join(cwd, 'bytes') });
    return { status, stdout: stdout.toString('latin1') };
  };
  const both = (args) => [`'${MAIN}' sum`, 'sha256sum'].map((tool) => inBytes(`${tool} ${args}`));
  const pathOf = (name) =>
    Buffer.concat([Buffer.from(join(cwd, 'bytes/')), Buffer.from(name, 'latin1')]);
  const NAMES = String.raw`d/$'caf\xe9' d/$'caf\xef\xbf\xbd' d/voilà d/$'\xff'/inner`;

  beforeAll(() => {
    mkdirSync(pathOf('d/\xff'), { recursive: true });
    for (const name of ['caf\xe9', 'caf\xef\xbf\xbd', 'voil\xc3\xa0', '\xff/inner'])
      writeFileSync(pathOf(`d/${name}`), name);
  });

  test('in folders, arguments and lists', () => {
    const [ours, theirs] = both(NAMES);
    expect(ours).toEqual(theirs);
    expect(inBytes(`'${MAIN}' sum -r d | tee list`)).toEqual(theirs);
    const [checked, expected] = both('-c list');
    expect(checked).toEqual({ ...expected, status: 0 });
  });

  test('so --encoding with --ignore-missing passes over no file that has changed', () => {
    inBytes(`sha256sum ${NAMES} > list`);
    writeFileSync(pathOf('d/caf\xe9'), 'changed');
    expect(inBytes(`'${MAIN}' sum -c --encoding windows-1252 --ignore-missing list`)).toEqual({
      ...inBytes('sha256sum -c --ignore-missing list'),
      status: 1,
    });
  });
});

test.each(['plain ', 'other\\plain'])('a file that is read in place of %j is named', (name) => {
  mkdirSync(join(cwd, 'other'), { recursive: true });
  writeFileSync(join(cwd, 'other/plain'), 'in plain');
  const list = `${sums.slice(0, 64)}  ${name}\r\n`;
  for (const option of ['--warn', '--quiet', '--status'])
    expect(byDefault(['-c', option], list)).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/is missing, so "(other\/)?plain" is read in its place/),
    });
  expect(byDefault(['-c', '--strict'], list).stdout).toContain('FAILED open or read');
});

test('a list is checked as it arrives, in a small heap', async () => {
  const child = spawn(MAIN, ['sum', '-c'], { cwd });
  child.stdin.write(sums);
  expect(String((await once(child.stdout, 'data'))[0])).toMatch(/^plain: OK/);
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);

  const long = `${sums.slice(0, 64)}  ${'./'.repeat(300)}plain\n`.repeat(60_000);
  const args = ['--max-old-space-size=24', MAIN, 'sum', '-c', '--quiet'];
  expect(run(process.execPath, args, long)).toEqual({ status: 0, stdout: '', stderr: '' });
});

test.each(['sum plain', 'inspect /dev/null', '--version'])(
  '%s says when it cannot write',
  (args) => {
    expect(run('sh', ['-c', `'${MAIN}' ${args} > /dev/full`])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/cannot write the output: ENOSPC/),
    });
  },
);

test('a list that is written into its own folder leaves itself out', () => {
  mkdirSync(join(cwd, 'own'));
  for (let i = 0; i < 300; i++) writeFileSync(join(cwd, `own/${i}`), `file ${i}`);
  for (const args of ['-r .', '*']) {
    const script = `cd own && '${MAIN}' sum ${args} > list && sha256sum -c list | grep -c OK`;
    expect(run('sh', ['-c', script])).toMatchObject({ status: 0, stdout: '300\n' });
  }
});

test.each(['-b', '--text', '-bt', '-tb', '-z', '--zero --binary', '-z --tag'])(
  '%s prints what it does in sha256sum',
  (options) => {
    const args = [...options.split(' '), ...FILES];
    expect(byDefault(args)).toEqual(run('sha256sum', args));
  },
);

test.each(['--status', '--strict', '-w'])('%s gives the verdicts of sha256sum', (option) => {
  for (const list of [sums, `${sums}${'0'.repeat(64)}  plain\n`]) {
    const { status, stdout } = run('sha256sum', ['-c', option], list);
    expect(byDefault(['-c', option], list)).toMatchObject({ status, stdout });
  }
  const { status, stderr } = byDefault(['-c', option], `${sums}some words\n`);
  expect([status, stderr.includes('line 3')]).toEqual([2, option !== '--status']);
});

test('--expect checks one file against a bare digest', () => {
  const digest = sums.slice(0, 64);
  for (const given of [digest, ` ${digest.toUpperCase()}\r\n`, `sha256:${digest}`])
    expect(byDefault(['--expect', given, 'plain'])).toEqual({ ...ALL_OK, stdout: 'plain: OK\n' });
  expect(byDefault(['--expect', digest], 'other')).toMatchObject({
    status: 1,
    stdout: '-: FAILED\n',
  });
  expect(byDefault(['--expect', digest, '--status'], 'other')).toEqual({
    status: 1,
    stdout: '',
    stderr: '',
  });
  for (const [args, why] of [
    [['', 'plain'], 'must be a digest'],
    [[digest.slice(32), 'plain'], 'has 32 digits, but sha256 gives 64'],
    [[digest, 'plain', 'plain'], 'checks one file'],
    [[digest, 'missing'], 'ENOENT'],
  ])
    expect(byDefault(['--expect', ...args])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(why),
    });
});

// xxhsum 0.8.1 wrote the tags, and the prefix is that of its later releases.
test("xxhsum's lines are written and read", () => {
  const lines = [
    'XXH3 (plain) = 06970358410f36a7',
    'XXH128 (plain) = 69c328b64e8baf3e5eb9a28a23024ea5',
  ];
  for (const [i, name] of ['xxh3_64', 'xxh3_128'].entries())
    expect(byDefault(['-a', name, '--tag', 'plain']).stdout).toBe(`${lines[i]}\n`);
  const list = [...lines, `XXH3_${lines[0].slice(-16)}  plain`].join('\n');
  expect(byDefault(['-c'], list)).toEqual({ ...ALL_OK, stdout: 'plain: OK\n'.repeat(3) });
});
