// `hashlanes wrap` on a table of MD5 digests, beside the logins that the pool manages at the same costs.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runtime } from '../../scripts/programs.js';
import { root } from '../../scripts/run.js';
import { COMMAND } from '../../test/support/node.js';
import { median, rounded, table, times } from './figures.js';

const OWASP = { memoryKiB: 19_456, passes: 2, parallelism: 1 };
const CHEAP = { memoryKiB: 8, passes: 1, parallelism: 1 };
const ROWS = 1500;

/** The module also notes its process's peak memory. */
const policyOf = (costs) => `
  import { writeFileSync } from 'node:fs';
  import { createPasswords } from '${root}/dist/node/index.js';
  import { commonFormats } from '${root}/dist/node/formats.js';
  process.on('exit', () => writeFileSync('peak', String(process.resourceUsage().maxRSS)));
  export default createPasswords({ costs: ${JSON.stringify(costs)}, formats: commonFormats });`;

const LOGINS = `
  import passwords from './policy.mjs';
  const stored = await passwords.hash('password');
  const logIn = (length) => Promise.all(Array.from({ length }, () => passwords.verify(stored, 'password')));
  await logIn(24);
  const start = performance.now();
  await logIn(${ROWS});
  console.log(performance.now() - start);`;

function wrap(folder, costs, length) {
  const rows = Array.from(
    { length },
    (_, id) => `${id},{MD5}${randomBytes(16).toString('base64')}\n`,
  );
  writeFileSync(join(folder, 'users.csv'), `id,hash\n${rows.join('')}`);
  writeFileSync(join(folder, 'policy.mjs'), policyOf(costs));
  const args = [COMMAND, 'wrap', '--policy', 'policy.mjs', '--column', 'hash', 'users.csv'];
  const [node, start] = [runtime('Node 24'), performance.now()];
  const output = execFileSync(node, args, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 29 });
  const ms = performance.now() - start;
  if (output.split('$hashlanes-wrapped$').length !== length + 1)
    throw new Error('wrap left rows out.');
  return { ms, peakMiB: readFileSync(join(folder, 'peak'), 'utf8') / 1024 };
}

function measure(folder) {
  const rounds = Array.from({ length: 3 }, () => {
    const wrapMs = wrap(folder, OWASP, ROWS).ms;
    const args = ['--input-type=module', '--eval', LOGINS];
    return { wrapMs, loginMs: Number(execFileSync(runtime('Node 24'), args, { cwd: folder })) };
  });
  const rate = (name) => rounded((1000 * ROWS) / median(rounds.map((round) => round[name])));
  const ratio = times(median(rounds.map(({ wrapMs, loginMs }) => loginMs / wrapMs)));
  const peaks = [25_000, 100_000, 400_000].map((length) =>
    rounded(wrap(folder, CHEAP, length).peakMiB),
  );
  return [
    '## Wrapping a table',
    `This is \`hashlanes wrap\` on ${rounded(ROWS)} MD5 digests in Node 24, timed as a whole process, beside warm logins. Both have OWASP's costs.`,
    table(
      ['rows wrapped a second', 'logins a second', 'ratio'],
      [[rate('wrapMs'), rate('loginMs'), ratio]],
    ),
    `At the lowest costs, its peak memory is ${peaks[0]} MiB for 25,000 rows, ${peaks[1]} MiB for 100,000 and ${peaks[2]} MiB for 400,000.`,
  ];
}

export const tableReports = {
  wrap() {
    const folder = mkdtempSync(join(tmpdir(), 'hashlanes-wrap-'));
    try {
      return measure(folder);
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
};
