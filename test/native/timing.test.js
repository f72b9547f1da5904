// Valgrind follows undefined bytes through a program, and reports each branch and address that
// depends on them. The drivers mark all messages, keys, salts and passwords as undefined.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import argon2Answers from '../fixtures/argon2-answers.json';
import { hex, pattern } from '../support/bytes.js';
import { VARIANTS } from '../support/setups.js';
import { compile, execute, MODULES } from './compile.js';
import { argon2Input, hashesOf, hashInput } from './jobs.js';

const folder = mkdtempSync(join(tmpdir(), 'hashlanes-native-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** What SECURITY.md says: these, and no others, have addresses that depend on secrets. */
const usesTables = ({ kernel, build }) =>
  /^(arirang|fsb|rfsb)/.test(kernel) || (kernel.startsWith('groestl') && build === 'scalar');

const FLAGGED = 99;

async function isFlagged(program, input, outputs) {
  const { code, lines, stderr } = await execute(
    'valgrind',
    ['--quiet', `--error-exitcode=${FLAGGED}`, program],
    input,
  );
  expect(lines, stderr).toEqual(outputs);
  expect(stderr).toMatch(code === 0 ? /^$/ : /uninitialised value/);
  return code === FLAGGED;
}

function isHashFlagged(program, rows, fixed) {
  const cases = rows.flatMap(({ hash, spec, options: arbitraries, plain }) =>
    [plain, ...fc.sample(fc.record(arbitraries), { seed: 1, numRuns: 3 })].map((sampled, i) => {
      const [message, options] = [pattern(i * spec.stride + 37), { ...sampled, ...fixed }];
      return { spec, message, options, output: hex(hash(message, options)) };
    }),
  );
  return isFlagged(
    program,
    hashInput(cases, 2),
    cases.flatMap(({ output }) => [output, output]),
  );
}

// Optimised as the shipped builds are, since it is the optimiser that turns arithmetic into branches.
test.concurrent.each(MODULES)('$kernel, $build', async (module) => {
  if (module.kernel === 'argon2') {
    const program = await compile(module, 'argon2_driver', ['-O3'], folder);
    for (const variant of VARIANTS) {
      const vectors = argon2Answers.filter(
        (vector) => vector.variant === variant && vector.options.memoryKiB <= 4096,
      );
      const outputs = vectors.map(({ output }) => output);
      expect(outputs.length).toBeGreaterThan(1);
      expect(await isFlagged(program, argon2Input(vectors, 1), outputs), variant).toBe(
        variant !== 'argon2i',
      );
    }
    return;
  }

  const program = await compile(module, 'hash_driver', ['-O3'], folder);
  const rows = hashesOf(module.kernel);
  expect(rows.length).toBeGreaterThan(0);
  expect(await isHashFlagged(program, rows)).toBe(usesTables(module));
  if (module.kernel === 'rfsb509')
    expect(await isHashFlagged(program, rows, { constantTime: true })).toBe(false);
});
