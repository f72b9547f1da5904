// Every build of every kernel, natively, under AddressSanitizer and UndefinedBehaviorSanitizer.
// Known answers come from other implementations. At the other lengths, the native build must agree
// with the WebAssembly one.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { rfsb509Compress } from 'hashlanes/research';
import { afterAll, expect, test } from 'vitest';
import bitAnswers from '../fixtures/lsh-bits.json';
import { decode, decodeOptions, hex, pattern } from '../support/bytes.js';
import { answers } from '../support/fixtures.js';
import { anyOptions, inputOf } from '../support/inputs.js';
import { compile, execute, MODULES, SANITIZERS } from './compile.js';
import { hashesOf, hashInput, manyCases } from './jobs.js';

/** No kernel loads more than 16 bytes of its input at a time. */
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
function boundaryLengths({ blockLength, stride, holdBack, isTree }) {
  const edges = [
    0,
    blockLength - 17,
    blockLength - 16,
    blockLength - 8,
    blockLength,
    2 * blockLength,
  ];
  edges.push(stride >> 1, stride, stride + holdBack, 2 * stride + holdBack);
  // A tree's spans after the first go the way that threads take.
  if (isTree) edges.push(3 * 65_536 + 1);
  return [...new Set(edges.flatMap((edge) => [edge - 1, edge, edge + 1]))].filter(
    (length) => length >= 0,
  );
}

function casesOf(row) {
  const { name, hash, spec, plain } = row;
  const known = answers[name].cases.map(({ input, options, output }) => ({
    message: decode(input),
    options: decodeOptions(options),
    output,
  }));
  const lengths = boundaryLengths(spec);
  const sampled = fc.sample(anyOptions(row), { seed: 1, numRuns: lengths.length });
  const boundaries = lengths.map((length, i) => {
    const [message, options] = [inputOf(row, pattern(length)), i % 2 ? sampled[i] : plain];
    return { message, options, output: hex(hash(message, options)) };
  });
  return [...known, ...boundaries].map((one) => ({ ...one, spec }));
}

test.concurrent.each(MODULES.filter(({ isKdf }) => !isKdf))('$kernel, $build', async (module) => {
  const rows = hashesOf(module.kernel);
  // A wide build differs only in its leaves, so one hash of each block length will do.
  const isNew = ({ spec }, i) =>
    rows.findIndex((row) => row.spec.blockLength === spec.blockLength) === i;
  const cases = (module.build === 'wide' ? rows.filter(isNew) : rows).flatMap(casesOf);
  const program = await sanitized(module, 'hash_driver');
  // A tree has many cases of a stride or more. An even and an odd offset take its two ways.
  const [longLength, longAlignments] = cases[0].spec.isTree ? [10_000, 2] : [100_000, 1];
  const isLong = ({ message }) => message.length >= longLength;
  const [long, short] = [cases.filter(isLong), cases.filter((one) => !isLong(one))];
  await expectOutputs(program, hashInput(short, ALIGNMENTS), short);
  if (long.length > 0)
    await expectOutputs(program, hashInput(long, longAlignments), long, longAlignments);
  // Its messages lie back to back, and so at many alignments already.
  const many = rows.flatMap((row) => manyCases(module, row));
  if (many.length > 0) await expectOutputs(program, hashInput(many, 1), many, 1);
});

test.concurrent.each(MODULES.filter(({ kernel }) => kernel === 'rfsb509'))(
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

test.concurrent.each(MODULES.filter(({ kernel }) => kernel.startsWith('lsh')))(
  '$kernel on a message that ends inside a byte, $build',
  async (module) => {
    const [{ name, spec }] = hashesOf(module.kernel);
    const cases = bitAnswers.cases
      .filter(({ hash, options }) => hash === name && options.inputBits % 8 > 0)
      .map(({ input, options: { inputBits, outputBits }, output }) => ({
        spec: { ...spec, constants: [inputBits % 8], holdBack: 1 },
        message: decode(input),
        options: { outputBits },
        output,
      }));
    await expectOutputs(
      await sanitized(module, 'hash_driver'),
      hashInput(cases, ALIGNMENTS),
      cases,
    );
  },
);

test('the sanitizers notice a state that is a byte too short', async () => {
  const [{ spec }] = hashesOf('sha256');
  const input = hashInput([{ spec: { ...spec, stateLength: 31 }, message: pattern(1) }], 1);
  const program = await sanitized({ kernel: 'sha256', build: 'scalar' }, 'hash_driver');
  expect((await execute(program, [], input)).stderr).toContain('heap-buffer-overflow');
});
