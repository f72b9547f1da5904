// npm run fuzz -- [--seconds 600] [stored-hash] [older-row] [restore] [kernels]
// Coverage-guided fuzzing: Jazzer.js on the TypeScript, and libFuzzer with sanitizers on the C.
// It stops at the first finding, and leaves that input in test/fuzz/findings.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { condaBin, runtime } from '../../scripts/programs.js';
import { root, run } from '../../scripts/run.js';
import { compile, MODULES, SANITIZERS } from '../native/compile.js';
import { encode, hashesOf, hashJob, tableOf } from '../native/jobs.js';
import { savedStates } from '../support/fixtures.js';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: 'string', default: '600' } },
});

const scratch = mkdtempSync(join(tmpdir(), 'hashlanes-fuzz-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
const findings = join(root, 'test/fuzz/findings/');
mkdirSync(findings, { recursive: true });

const fixture = (name) => JSON.parse(readFileSync(join(root, 'test/fixtures', name), 'utf8'));

/** libFuzzer's arguments. An input that takes seconds, or a process that grows, is a finding too. */
function limits(seconds, seeds) {
  const corpus = mkdtempSync(join(scratch, 'corpus-'));
  for (const [i, seed] of seeds.entries()) writeFileSync(join(corpus, String(i)), seed);
  const time = `-max_total_time=${Math.ceil(seconds)}`;
  return [
    corpus,
    time,
    '-timeout=5',
    '-rss_limit_mb=1024',
    `-artifact_prefix=${findings}`,
    '-print_final_stats=1',
    '-verbosity=0',
    '-print_funcs=0',
  ];
}

/** The command for a Node that can load Jazzer.js, whose addon needs glibc 2.38. Debian 12 has 2.36. */
function nodeForJazzer() {
  const glibc = process.report.getReport().header.glibcVersionRuntime;
  if (!glibc || Number(glibc.split('.')[1]) >= 38) return [process.execPath];
  const bin = condaBin('sysroot-2.39', ['sysroot_linux-64=2.39']);
  const libraries = join(bin, '../x86_64-conda-linux-gnu/sysroot/lib64');
  return [join(libraries, 'ld-linux-x86-64.so.2'), '--library-path', libraries, runtime('Node 24')];
}

function jazzer(target, seeds, maxLength) {
  const [corpus, ...rest] = limits(flags.seconds, seeds);
  const program = join(root, 'test/fuzz/node_modules/@jazzer.js/core/dist/cli.js');
  const args = [
    `test/fuzz/${target}`,
    corpus,
    '--includes=dist/node',
    '--disable_bug_detectors=.*',
  ];
  const [node, ...before] = nodeForJazzer();
  run(node, [...before, program, ...args, '--', ...rest, `-max_len=${maxLength}`]);
}

const TARGETS = {
  'stored-hash'() {
    const seeds = [...fixture('foreign-hashes.json'), ...fixture('stored-hashes.json')].map(
      ({ stored }) => stored,
    );
    jazzer('stored-hash.cjs', [...seeds, `{ARGON2ID.B64}${btoa(seeds[1])}`], 4200);
  },

  'older-row'() {
    const rows = [...fixture('older-rows.json').rows, ...fixture('wrapped-v1.json').rows];
    jazzer(
      'older-row.cjs',
      rows.map(({ stored }) => stored),
      4200,
    );
  },

  restore() {
    const states = [
      ...Object.values(savedStates).flat(),
      fixture('saved-state-v1.json').hmac,
      fixture('saved-state-v1.json').squeezing,
    ];
    jazzer(
      'restore.cjs',
      states.map((entry) => Buffer.from(entry.state ?? entry, 'base64')),
      20_000,
    );
  },

  async kernels() {
    const modules = MODULES.filter(({ isKdf }) => !isKdf);
    for (const module of modules) {
      console.log(`${module.kernel}, ${module.build}`);
      const rows = hashesOf(module.kernel);
      const jobs = rows.flatMap(({ spec, options, plain }) =>
        [plain, ...fc.sample(fc.record(options), 20), ...extremesOf(options)].map((given) =>
          hashJob(spec, new Uint8Array(), given),
        ),
      );
      const env = { ...process.env, JOBS: join(scratch, 'jobs') };
      writeFileSync(env.JOBS, encode([tableOf(rows[0].spec), jobs.length, jobs]));
      const program = await compile(
        module,
        'restore_fuzzer',
        ['-O1', '-fsanitize=fuzzer', ...SANITIZERS],
        scratch,
      );
      run(program, limits(flags.seconds / modules.length, [Buffer.alloc(300, 0xff)]), { env });
    }
  },
};

/** Numbers that saved state may hold, beyond those that the table of hashes draws. */
function extremesOf({ blockSize, tree }) {
  if (blockSize) return [1, 7, 2 ** 31, 2 ** 32 - 1].map((size) => ({ blockSize: size }));
  return tree ? [{ tree: { leaf: 1, fanOut: 1, maxHeight: 255 } }] : [];
}

for (const name of positionals.length > 0 ? positionals : Object.keys(TARGETS)) {
  if (!Object.hasOwn(TARGETS, name))
    throw new Error(`The targets are ${Object.keys(TARGETS).join(', ')}.`);
  console.log(`Fuzzing ${name} for ${flags.seconds} s`);
  await TARGETS[name]();
}
