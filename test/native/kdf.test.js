// Every build of every kernel on kdf.h, natively: under the sanitizers as in sanitizers.test.js, and
// under Valgrind as in timing.test.js. Each work area has exactly the planned size.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as hashlanes from 'hashlanes';
import { afterAll, describe, expect, test } from 'vitest';
import { planArgon2 } from '../../dist/node/testing.js';
import argon2Answers from '../fixtures/argon2-answers.json';
import { decode, decodeOptions, pattern, runArgon2Vector } from '../support/bytes.js';
import { deriveHere, jobOf, KDF_ANSWERS, kernelOf } from '../support/kdf.js';
import { VARIANTS } from '../support/setups.js';
import { compile, execute, MODULES, SANITIZERS } from './compile.js';
import { encode } from './jobs.js';
import { isFlagged } from './valgrind.js';

const ALIGNMENTS = 16;

/** Whether a branch or an address depends on a secret. In sha-crypt it is one loop's length. */
const DEPENDS_ON_SECRETS = {
  argon2d: true,
  argon2i: false,
  argon2id: true,
  scrypt: true,
  bcrypt: true,
  'sha256-crypt': true,
  'sha512-crypt': true,
  'md5-crypt': false,
  phpass: false,
};

const folder = mkdtempSync(join(tmpdir(), 'hashlanes-native-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** The input of kdf_driver.c. A run is `{ work, inputs, output, alignments }`. */
function driverInput(runs) {
  const jobs = runs.map(({ work, inputs, output, alignments }) => [
    [alignments, 1024 * work.memoryKiB, output.length / 2],
    [work.threads, work.rounds, work.lanes, work.pieces],
    new Uint8Array(Uint32Array.from(work.parameters).buffer),
    [inputs.length, inputs],
  ]);
  return encode([jobs.length, jobs]);
}

const linesOf = (runs) => runs.flatMap(({ output, alignments }) => Array(alignments).fill(output));

/** As planned, and as only a large matrix would be: with lanes in pairs, and segments in pieces. */
function argon2Runs({ variant, input, options, output }, alignments) {
  const {
    salt,
    secret = pattern(0),
    associatedData = pattern(0),
    ...rest
  } = decodeOptions(options);
  const planned = planArgon2({ version: 19, variant, ...rest }, 1);
  const { memoryKiB, parallelism } = rest;
  const cutUp = {
    ...planned,
    lanes: Math.ceil(parallelism / 2),
    pieces: Math.ceil(Math.floor(memoryKiB / (4 * parallelism)) / 128),
    parameters: [...planned.parameters.slice(0, -2), 2, 128],
  };
  const inputs = [decode(input), salt, secret, associatedData];
  const run = { work: cutUp, inputs, output, alignments };
  const isSame = cutUp.lanes === planned.lanes && cutUp.pieces === planned.pieces;
  return isSame ? [run] : [run, { ...run, work: planned, alignments: 1 }];
}

/** Known answers. At the other shapes, the native build must agree with the WebAssembly one. */
async function sanitizedArgon2Runs(build) {
  // Around a BLAKE2b block, a tag's pieces, the window, and a block of addresses.
  const shapes = [
    ...[79, 80, 81, 208].map((length) => ({ length })),
    ...[4, 63, 64, 65, 96, 97].map((outputLength) => ({ outputLength })),
    ...[9, 511, 512, 516].map((memoryKiB) => ({ memoryKiB })),
    { memoryKiB: 43, parallelism: 5, passes: 2, version: 16 },
    { outputLength: 600 },
  ];
  const vectors = argon2Answers.filter(({ options }) => options.memoryKiB * options.passes <= 1024);
  for (const [i, { length = 0, ...shape }] of shapes.entries()) {
    const options = { salt: '0011223344556677', memoryKiB: 8, passes: 1, parallelism: 1, ...shape };
    const vector = { variant: VARIANTS[(i + 1) % 3], input: { pattern: length }, options };
    const output = await runArgon2Vector(hashlanes[`${vector.variant}Sync`], vector);
    vectors.push({ ...vector, output });
  }
  // Inputs of any alignment reach only the code that all builds share.
  return vectors.flatMap((vector) => argon2Runs(vector, build === 'scalar' ? ALIGNMENTS : 1));
}

function runOf(one, alignments) {
  const { inputs, plan } = jobOf(one);
  const output = one.output ?? deriveHere(one);
  return { work: plan(3).parameters.work, inputs, output, alignments };
}

const isShort = ({ password }) => password.length < 1000;

const answersOf = (kernel) =>
  KDF_ANSWERS.filter((one) => kernelOf(one) === kernel && !(one.costs.N > 16));

/**
 * Unoptimised code is slow, so known answers run at one alignment. All alignments are for the same
 * inputs at the least cost, and the native build must then agree with the WebAssembly one.
 */
function sanitizedRuns(kernel) {
  // sha-crypt hashes 16 MiB for the longest password. md5-crypt has the same messages.
  const answers = answersOf(kernel).filter((one) => one.scheme !== 'shaCrypt' || isShort(one));
  const cheapened = answers.map(({ output: _, costs, ...one }) => ({
    ...one,
    costs: { ...costs, cost: 3, rounds: 43, log2Rounds: 3 },
  }));
  // Steps that end inside a row, and lanes of unequal length.
  const shapes = [
    { N: 2, r: 600, p: 1 },
    { N: 2048, r: 3, p: 5 },
  ].map((costs) => ({ ...cheapened[0], costs: { ...costs, outputLength: 32 } }));
  return [
    ...answers.filter(isShort).map((one) => runOf(one, 1)),
    ...cheapened.map((one) => runOf(one, isShort(one) ? ALIGNMENTS : 1)),
    ...(kernel === 'scrypt' ? shapes.map((one) => runOf(one, 1)) : []),
  ];
}

/** By the names in DEPENDS_ON_SECRETS. */
function valgrindRuns(kernel) {
  if (kernel !== 'argon2') {
    const answers = answersOf(kernel).filter(isShort);
    // One report settles it, and Valgrind is slow to make millions.
    const some = DEPENDS_ON_SECRETS[kernel] ? answers.slice(-1) : answers;
    return [[kernel, some.map((one) => runOf(one, 1))]];
  }
  return VARIANTS.map((variant) => {
    const vectors = argon2Answers.filter(
      (vector) => vector.variant === variant && vector.options.memoryKiB <= 4096,
    );
    expect(vectors.length).toBeGreaterThan(1);
    return [variant, vectors.map((vector) => argon2Runs(vector, 1)[0])];
  });
}

// Unoptimised, so that no access is removed before it is checked.
const sanitized = (module) => compile(module, 'kdf_driver', ['-O0', ...SANITIZERS], folder);

describe.concurrent.each(MODULES.filter(({ isKdf }) => isKdf))('$kernel, $build', (module) => {
  const { kernel } = module;

  test('under the sanitizers', async () => {
    const runs =
      kernel === 'argon2' ? await sanitizedArgon2Runs(module.build) : sanitizedRuns(kernel);
    expect(runs.length).toBeGreaterThan(1);
    const { code, lines, stderr } = await execute(await sanitized(module), [], driverInput(runs));
    expect(stderr).toBe('');
    expect(code).toBe(0);
    expect(lines).toEqual(linesOf(runs));
  });

  // Optimised as the shipped builds are, since it is the optimiser that turns arithmetic into branches.
  test('under Valgrind', async () => {
    const program = await compile(module, 'kdf_driver', ['-O3'], folder);
    for (const [name, runs] of valgrindRuns(kernel)) {
      expect(runs.length).toBeGreaterThan(0);
      expect(await isFlagged(program, driverInput(runs), linesOf(runs)), name).toBe(
        DEPENDS_ON_SECRETS[name],
      );
    }
  });
});

test('the sanitizers notice a work area that is 1 KiB too short', async () => {
  const run = runOf(answersOf('scrypt')[0], 1);
  const short = { ...run, work: { ...run.work, memoryKiB: run.work.memoryKiB - 1 } };
  const program = await sanitized({ kernel: 'scrypt', build: 'scalar' });
  expect((await execute(program, [], driverInput([short]))).stderr).toContain(
    'heap-buffer-overflow',
  );
});
