import { SPECS } from '../../scripts/specs.js';
import { BUILDS, KERNELS } from '../../scripts/wasm/kernels.js';
import { OWASP_CASE } from './argon2.js';
import { SCRYPT } from './derivation.js';
import { expectSameOutput, median, ratioOf, rounded, table, times } from './figures.js';

const REVECTORIZE = '--experimental-wasm-revectorize';

/** A build that takes less of the chosen one's time than this should have been chosen. */
const CLEARLY_FASTER = 0.95;

/** The name of one hash for each kernel: the best known, where there is a choice. */
export function oneHashPerKernel() {
  const isBestKnown = ({ name }) =>
    /^(kt128|sha3_256|cshake128|parallelhash128)$|^(blake|groestl|arirang|sha)(256|512)$/.test(
      name,
    );
  const specs = Object.values(SPECS).toSorted((a, b) => isBestKnown(a) - isBestKnown(b));
  return [...new Map(specs.map((spec) => [spec.kernel, spec.name])).values()].sort();
}

const hashSubject = (name) => ({ name, kernel: SPECS[name].kernel.builds[0].name.split('.')[0] });
const argon2Subject = (caseName) => ({ name: 'argon2id', kernel: 'argon2', caseName });

const jobSubject = (kernel, job, costs, salt = 'sixteen byte slt') => ({
  name: kernel,
  kernel,
  job,
  costs,
  salt,
});

/** Those with one build are listed too, so that a report from another processor has their times. */
const PASSWORD_SUBJECTS = [
  argon2Subject(OWASP_CASE),
  jobSubject('scrypt', 'scryptJob', { ...SCRYPT, outputLength: 32 }),
  jobSubject('bcrypt', 'bcryptJob', { cost: 8, isSignExtended: false }),
  jobSubject('sha256-crypt', 'shaCryptJob', { bits: 256, rounds: 50_000 }),
  jobSubject('sha512-crypt', 'shaCryptJob', { bits: 512, rounds: 50_000 }),
  jobSubject('md5-crypt', 'md5CryptJob', { magic: '$1$' }, 'saltsalt'),
  jobSubject('phpass', 'phpassJob', { log2Rounds: 16 }, 'saltsalt'),
];

/** Times each subject's builds, as far as `isWanted` accepts their names. */
async function timeBuilds(run, { subjects, isWanted, rounds, flags }) {
  const withBuilds = subjects.map((subject) => ({
    ...subject,
    builds: KERNELS[subject.kernel].builds.filter(isWanted),
  }));
  const all = await run('builds', { subjects: withBuilds, rounds }, flags);
  for (const [i, { results }] of all.entries())
    expectSameOutput(Object.values(results), subjects[i].name);
  return all;
}

function besideChosen({ chosen, results }) {
  const others = Object.keys(results)
    .filter((build) => build !== chosen)
    .map((build) => {
      const ratio = ratioOf(results[chosen], results[build]);
      const text = `${build} ${times(ratio)}`;
      return ratio < CLEARLY_FASTER ? `**${text}**` : text;
    });
  return [chosen, rounded(median(results[chosen].times)), others.join(', ') || 'none'];
}

export const buildReports = {
  async builds({ inEach, rounds }) {
    const hasChoice = ({ kernel }) => KERNELS[kernel].builds.length > 1;
    const subjects = [
      ...PASSWORD_SUBJECTS,
      ...oneHashPerKernel().map(hashSubject).filter(hasChoice),
    ];
    const header = ['kernel of'];
    const columns = await inEach(['Node 24', 'Chromium'], async (run, engine) => {
      const isWanted = (build) => engine === 'Node 24' || !BUILDS[build].isForNodeOnly;
      header.push(`${engine} chose`, 'ms', 'the others');
      return (await timeBuilds(run, { subjects, isWanted, rounds })).map(besideChosen);
    });
    return [
      '## Every build beside the chosen one',
      `Hashes take 1 MiB. Argon2id runs at ${OWASP_CASE}, scrypt at N=2^15, r=8, p=1, bcrypt at cost 8, sha-crypt with 50,000 rounds and phpass with 65,536. A ratio is the time of another build divided by that of the chosen one. It is bold if it is below ${CLEARLY_FASTER}, where the other build would have been the better choice.`,
      table(
        header,
        subjects.map(({ name }, i) => [`\`${name}\``, ...columns.flatMap((column) => column[i])]),
      ),
    ];
  },

  async revectorized({ inEach, rounds }) {
    const rows = [
      ['BLAKE3, 1 MiB', hashSubject('blake3')],
      ['KT128, 1 MiB', hashSubject('kt128')],
    ];
    const subjects = rows.map(([, subject]) => subject);
    const isWanted = (build) => build === 'wide' || build === 'simd';

    async function measure(run, flags) {
      const all = await timeBuilds(run, { subjects, isWanted, rounds, flags });
      return {
        chosen: all.map(({ chosen }) => chosen),
        gains: all.map(({ results }) => ratioOf(results.wide, results.simd)),
      };
    }
    const [[on, off]] = await inEach(['Node 24'], async (run) => [
      await measure(run, [REVECTORIZE]),
      await measure(run, []),
    ]);
    return [
      table(
        ['`wide` beside our `simd`', 'with the flag', 'chosen', 'without it', 'chosen'],
        rows.map(([title], i) => [
          title,
          times(on.gains[i]),
          on.chosen[i],
          times(off.gains[i]),
          off.chosen[i],
        ]),
      ),
    ];
  },
};
