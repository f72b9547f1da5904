import { cases } from '../contenders/argon2.js';
import { DEFAULT_CASE, OWASP_CASE } from './argon2.js';
import { SCRYPT } from './derivation.js';
import { expectSameOutput, fewer, median, rounded, table, times } from './figures.js';

const GUARDED = [
  ...[OWASP_CASE, DEFAULT_CASE].map((name) => [`Argon2id, ${name}`, 'argon2', cases[name]]),
  ['scrypt, N=2^15, r=8, p=1', 'scrypt', SCRYPT],
  ['bcrypt, cost 10', 'bcrypt', { cost: 10 }],
  ['bcrypt, cost 4', 'bcrypt', { cost: 4 }],
];

async function besideStreams(run, rounds) {
  const [threads, streams] = [2, 32];
  const options = { caseName: OWASP_CASE, threads, streams, rounds };
  const { alone, beside, addedMiB } = await run('besideStreams', options);
  expectSameOutput([alone, beside], 'a login beside streams');
  const row = (title, result) => [
    title,
    rounded(median(result.times)),
    times(median(result.times) / median(alone.times)),
    ...[median(result.waits), Math.max(...result.waits)].map(rounded),
  ];
  return [
    `A login is Argon2id at OWASP's costs, with \`threads: ${threads}\`. The streams added ${rounded(addedMiB)} MiB in all.`,
    table(
      ['a login', 'ms', 'of the time alone', 'wait for a worker, ms', 'longest wait, ms'],
      [row('alone', alone), row(`beside ${streams} endless \`kt128\` streams`, beside)],
    ),
  ];
}

export const poolReports = {
  async busy({ inEach, rounds }) {
    const sections = await inEach(['Node 24'], (run) => besideStreams(run, 3 * rounds));
    return ['## A busy pool', ...sections.flat()];
  },

  async guard({ inEach, rounds }) {
    const rows = [];
    await inEach(['Node 24'], async (run) => {
      for (const [title, scheme, costs] of GUARDED) {
        const { job, check } = await run('guard', { scheme, costs, rounds: fewer(3 * rounds) });
        const [jobMs, checkMs] = [job, check].map((result) => median(result.times));
        const share = `${((100 * checkMs) / jobMs).toFixed(2)}%`;
        rows.push([title, rounded(jobMs), rounded(checkMs), share]);
      }
    });
    return [
      '## The known-answer guard',
      'After each of these jobs, the kernel must still give a known answer. The job is timed on the pool, and the guard at the end of the same job run inline.',
      table(['job', 'ms', 'guard, ms', 'share'], rows),
    ];
  },
};
