// Every build of every kernel, natively, under AddressSanitizer and UndefinedBehaviorSanitizer.
// Known answers come from other implementations. At the other lengths, the native build must agree
// with the WebAssembly one.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import * as hashlanes from 'hashlanes';
import { rfsb509Compress } from 'hashlanes/research';
import { afterAll, expect, test } from 'vitest';
import argon2Answers from '../fixtures/argon2-answers.json';
import answers from '../fixtures/hash-answers.json';
import { decode, decodeOptions, hex, pattern, runArgon2Vector } from '../support/bytes.js';
import { VARIANTS } from '../support/setups.js';
import { compile, execute, MODULES, SANITIZERS } from './compile.js';
import { argon2Input, hashesOf, hashInput } from './jobs.js';

/** No kernel has a type wider than a vector. */
const ALIGNMENTS = 16;

const folder = mkdtempSync(join(tmpdir(), 'hashlanes-native-'));
afterAll(() => rmSync(folder, { recursive: true }));

// Unoptimised, so that no access is removed before it is checked.
const sanitized = (module, driver) => compile(module, driver, ['-O0', ...SANITIZERS], folder);

async function expectOutputs(program, input, cases, alignments = ALIGNMENTS) {
  const { code, lines, stderr } = await execute(program, [], input);
  expect(stderr).toBe('');
  expect(code).toBe(0);
  expect(lines).toEqual(cases.flatMap(({ output }) => Array(alignments).fill(output)));
}

/** One either side of a block, of where its padding begins, and of a stride or half of one. */
function boundaryLengths({ blockLength, stride, holdBack }) {
  const edges = [
    0,
    blockLength - 17,
    blockLength - 16,
    blockLength - 8,
    blockLength,
    2 * blockLength,
  ];
  edges.push(stride >> 1, stride, stride + holdBack, 2 * stride + holdBack);
  return [...new Set(edges.flatMap((edge) => [edge - 1, edge, edge + 1]))].filter(
    (length) => length >= 0,
  );
}

function casesOf({ name, hash, spec, options: arbitraries, plain }) {
  const known = answers[name].cases.map(({ input, options, output }) => ({
    message: decode(input),
    options: decodeOptions(options),
    output,
  }));
  const lengths = boundaryLengths(spec);
  const sampled = fc.sample(fc.record(arbitraries), { seed: 1, numRuns: lengths.length });
  const boundaries = lengths.map((length, i) => {
    const [message, options] = [pattern(length), i % 2 ? sampled[i] : plain];
    return { message, options, output: hex(hash(message, options)) };
  });
  return [...known, ...boundaries].map((one) => ({ ...one, spec }));
}

const modulesOf = (isWanted) => MODULES.filter(({ kernel }) => isWanted(kernel));

test.concurrent.each(modulesOf((kernel) => kernel !== 'argon2'))(
  '$kernel, $build',
  async (module) => {
    const cases = hashesOf(module.kernel).flatMap(casesOf);
    const program = await sanitized(module, 'hash_driver');
    const isLong = ({ message }) => message.length >= 100_000;
    const [long, short] = [cases.filter(isLong), cases.filter((one) => !isLong(one))];
    await expectOutputs(program, hashInput(short, ALIGNMENTS), short);
    if (long.length > 0) await expectOutputs(program, hashInput(long, 1), long, 1);
  },
);

test.concurrent.each(modulesOf((kernel) => kernel === 'rfsb509'))(
  "RFSB's operations, $build",
  async (module) => {
    const [{ spec, hash }] = hashesOf('rfsb509');
    const [block, changed] = [pattern(112), pattern(112).fill(255, 100)];
    const [before, after] = [block, changed].map((bytes) => rfsb509Compress(bytes));
    const claim = (output) => Buffer.concat([block, output, pattern(16)]);
    const counted = `0 ${hex(block.subarray(0, 64))}`;
    const constantTime = { constantTime: true };
    const anyAlignment = [
      { message: block, options: constantTime, output: hex(hash(block)) },
      { operation: 0, message: block, output: `0 ${hex(before)}` },
      { operation: 0, message: block, options: constantTime, output: `0 ${hex(before)}` },
      {
        operation: 1,
        argument: 100,
        message: Buffer.concat([before, block.subarray(100), changed.subarray(100)]),
        output: `0 ${hex(after)}`,
      },
      { operation: 2, message: claim(before), output: counted },
    ];
    // Once each, since a claim that is counted twice cancels out.
    const batches = [before, after].flatMap((output) => [
      { operation: 2, message: claim(output), output: counted },
      { operation: 3, message: new Uint8Array(), output: `${+(output === before)} ` },
    ]);
    const program = await sanitized(module, 'hash_driver');
    for (const [cases, alignments] of [
      [anyAlignment, ALIGNMENTS],
      [batches, 1],
    ]) {
      await expectOutputs(
        program,
        hashInput(
          cases.map((one) => ({ ...one, spec })),
          alignments,
        ),
        cases,
        alignments,
      );
    }
  },
);

test.concurrent.each(modulesOf((kernel) => kernel === 'argon2'))(
  '$kernel, $build',
  async (module) => {
    // Around a BLAKE2b block, a tag's pieces, and a block of addresses.
    const shapes = [
      ...[79, 80, 81, 208].map((length) => ({ length })),
      ...[4, 63, 64, 65, 96, 97].map((outputLength) => ({ outputLength })),
      ...[9, 511, 512, 516].map((memoryKiB) => ({ memoryKiB })),
      { memoryKiB: 43, parallelism: 5, passes: 2, version: 16 },
    ];
    const vectors = argon2Answers.filter(
      ({ options }) => options.memoryKiB * options.passes <= 1024,
    );
    for (const [i, { length = 0, ...shape }] of shapes.entries()) {
      const options = {
        salt: '0011223344556677',
        memoryKiB: 8,
        passes: 1,
        parallelism: 1,
        ...shape,
      };
      const vector = { variant: VARIANTS[(i + 1) % 3], input: { pattern: length }, options };
      vectors.push({
        ...vector,
        output: await runArgon2Vector(hashlanes[`${vector.variant}Sync`], vector),
      });
    }
    await expectOutputs(
      await sanitized(module, 'argon2_driver'),
      argon2Input(vectors, ALIGNMENTS),
      vectors,
    );
  },
);

test('the sanitizers notice a state that is a byte too short', async () => {
  const [{ spec }] = hashesOf('sha256');
  const input = hashInput([{ spec: { ...spec, stateLength: 31 }, message: pattern(1) }], 1);
  const program = await sanitized({ kernel: 'sha256', build: 'scalar' }, 'hash_driver');
  expect((await execute(program, [], input)).stderr).toContain('heap-buffer-overflow');
});
