import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import argon2Answers from '../fixtures/argon2-answers.json';
import keyParameters from '../fixtures/key-parameters-v1.json';
import { hex } from '../support/bytes.js';
import { answers } from '../support/fixtures.js';
import { KDF_ANSWERS } from '../support/kdf.js';
import { root } from '../support/node.js';
import { VARIANTS } from '../support/setups.js';
import { loadVectors } from '../support/vectors.js';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Every shipped build, by its name. */
export const SHIPPED = readdirSync(join(root, 'wasm'))
  .filter((file) => file.endsWith('.wasm'))
  .map((file) => file.slice(0, -'.wasm'.length));

/** V8's flags for fusing pairs of vectors. Only optimised code is fused, so no other may run. */
export const FUSING = ['--experimental-wasm-revectorize', '--no-liftoff'];

if (!process.env.HASHLANES_VECTORS)
  process.stderr.write(
    'SKIPPED: the vector files, because HASHLANES_VECTORS does not name them.\n',
  );

/** The known answers of an export, and its vector file if there is one. */
function vectorsOf(name, known) {
  const fromFile = process.env.HASHLANES_VECTORS
    ? loadVectors(name).filter(({ slow }) => !slow)
    : [];
  return [...known, ...fromFile].map(({ input, options, output }) => ({
    name,
    input,
    options,
    output,
  }));
}

/** Those whose input has at most `maxBytes`. */
export const hashVectors = (maxBytes = Infinity) =>
  Object.entries(answers)
    .flatMap(([name, { cases }]) => vectorsOf(name, cases))
    .filter(({ input }) => (input.pattern ?? 0) <= maxBytes);

/** Those that compute at most `maxBlocks` blocks of 1 KiB. */
export const argon2Vectors = (maxBlocks = Infinity) =>
  VARIANTS.flatMap((name) =>
    vectorsOf(
      name,
      argon2Answers.filter(({ variant }) => variant === name),
    ),
  ).filter(({ options }) => options.memoryKiB * options.passes <= maxBlocks);

/** The other ways to derive a key, as far as `work` is at most `maxWork`: about so many blocks of SHA-2. */
export function keyVectors(maxWork = 2 ** 19) {
  const jobs = KDF_ANSWERS.map(({ scheme, costs, password, salt, output }) => ({
    name: `${scheme}Job`,
    input: hex(password),
    options: { costs, salt: hex(salt) },
    output,
  }));
  const work = ({ N = 1, r = 1, p = 1, iterations = 1, rounds = 1, cost = 0 }) =>
    N * r * p * iterations * rounds * 64 ** Math.sign(cost) * 2 ** cost;
  return [...jobs, ...['scrypt', 'pbkdf2', 'hkdf'].flatMap((name) => vectorsOf(name, []))].filter(
    ({ input, options }) => work(options.costs ?? options) <= maxWork && !(input.length > 2000),
  );
}

/** Each key of `deriveKeys` by itself. */
export const derivedKeyVectors = () =>
  [
    ...keyParameters.cases,
    ...(process.env.HASHLANES_VECTORS ? loadVectors('derive-keys') : []),
  ].flatMap(({ keys, ...input }) =>
    Object.entries(keys).map(([key, output]) => ({
      name: 'deriveKeys',
      input,
      options: { [key]: output.length / 2 },
      output,
    })),
  );

/** Runs one of checks.js in a process of a runtime, on the library's entry that `entry` loads. */
export function runCheck([program, ...flags], entry, check, settings) {
  return new Promise((resolve, reject) => {
    const args = [...flags, here('main.js'), entry, check];
    const child = execFile(program, args, { timeout: 500_000 }, (error, stdout) =>
      error ? reject(error) : resolve(JSON.parse(stdout)),
    );
    child.stdin.on('error', () => {}).end(JSON.stringify(settings)); // Its exit tells why it stopped reading.
  });
}

/** Asserts that every kernel but Argon2 in 64 bits ran, each in the first of these builds that it has. */
export function expectBuilds(used, order, exceptions = {}) {
  const kernels = new Set(SHIPPED.map((name) => name.split('.')[0]));
  kernels.delete('argon2-memory64');
  const expected = [...kernels].map((kernel) =>
    [exceptions[kernel] ?? order]
      .flat()
      .map((build) => `${kernel}.${build}`)
      .find((name) => SHIPPED.includes(name)),
  );
  expect(used.toSorted()).toEqual(expected.toSorted());
}

/** The kernels that ARM, and JavaScriptCore on x86, must run in their scalar builds. */
export const SCALAR_BLAKE = Object.fromEntries(
  ['blake2b', 'blake2s', 'blake256', 'blake512', 'blake32r1', 'blake64r1'].map((kernel) => [
    kernel,
    'scalar',
  ]),
);

/** What JavaScriptCore on x86 must run in place of `simd`. */
export const WITH_SLOW_SHUFFLES = { argon2: 'few-shuffles', ...SCALAR_BLAKE };
