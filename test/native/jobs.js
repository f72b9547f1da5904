// Jobs for the native drivers, from the library's own facts about each hash.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig, SPECS } from '../../scripts/specs.js';
import { hex, pattern } from '../support/bytes.js';
import { HASHES } from '../support/hashes.js';
import { root } from '../support/node.js';

/** The rows of the table of hashes that a kernel serves, each with its `spec`. */
export const hashesOf = (kernel) =>
  HASHES.map((row) => ({ ...row, spec: SPECS[row.name] })).filter(
    ({ spec }) => spec.kernel.builds.at(-1).code === `${kernel}.scalar.wasm`,
  );

/** A case for `hash_many`, with lengths around the ends of blocks and strides, if it is exported. */
export function manyCases({ kernel, build }, { hash, spec, plain }) {
  // By its bytes, since Node 20 cannot compile a relaxed build.
  if (!readFileSync(join(root, `wasm/${kernel}.${build}.wasm`)).includes('hash_many')) return [];
  const { blockLength: block, stride } = spec;
  // A sixteenth of BLAKE3's stride is a chunk.
  const edges = [block - 8, 2 * block, stride >> 4, stride, block];
  const lengths = [0, 1, ...edges.flatMap((edge) => [edge + 1, edge, edge - 1]), 0];
  const messages = lengths.map((length, i) => pattern(i + length).subarray(i));
  const output = messages.map((message) => hex(hash(message, plain))).join('');
  return [{ spec, lengths, message: Buffer.concat(messages), options: plain, output }];
}

/** Numbers and byte strings as c/harness.h reads them. */
export function encode(fields) {
  const number = (value) => Buffer.from(Uint32Array.of(value).buffer);
  return Buffer.concat(
    fields
      .flat(Infinity)
      .flatMap((field) =>
        field instanceof Uint8Array ? [number(field.length), field] : number(field),
      ),
  );
}

export const tableOf = ({ table }) =>
  table ? readFileSync(join(root, 'wasm/fsb-pi.bin')) : new Uint8Array();

/** What the kernel is fed. For a tuple, that is each element after its frame. */
const framed = ({ frame }, input) =>
  Array.isArray(input) ? Buffer.concat(input.flatMap((one) => [frame(one.length), one])) : input;

export function hashJob(spec, message, options) {
  const { outputLength, stateLength, values } = readConfig('', spec, options);
  return [
    [outputLength, [0, 1, 2].map((i) => spec.constants[i] ?? 0)],
    [stateLength, spec.stride, spec.holdBack, +spec.isExtendable, +!!spec.isTree?.(values)],
    [
      values.length,
      values.map((value, i) => [+(typeof value === 'number'), +!!spec.options[i].atEnd, value]),
    ],
    framed(spec, message),
  ];
}

const [DIGEST, OPERATION, MANY] = [0, 1, 2];

/** Which export a case is for, and what that takes besides the job. */
function requestOf({ operation, argument = 0, lengths }) {
  if (lengths) return [MANY, lengths.length, lengths];
  return operation === undefined ? DIGEST : [OPERATION, operation, argument];
}

/**
 * The input of hash_driver.c. A case with an `operation` goes to `hash_operate`. One with `lengths`
 * goes to `hash_many`, and its `message` is the messages back to back.
 */
export function hashInput(cases, alignments) {
  const jobs = cases.map((one) => [
    alignments,
    hashJob(one.spec, one.message, one.options),
    requestOf(one),
  ]);
  return encode([tableOf(cases[0].spec), jobs.length, jobs]);
}
