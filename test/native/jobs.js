// Jobs for the native drivers, from the library's own facts about each hash.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig, SPECS } from '../../scripts/specs.js';
import { HASHES } from '../support/hashes.js';
import { root } from '../support/node.js';

/** The rows of the table of hashes that a kernel serves, each with its `spec`. */
export const hashesOf = (kernel) =>
  HASHES.map((row) => ({ ...row, spec: SPECS[row.name] })).filter(
    ({ spec }) => spec.kernel.builds.at(-1).code === `${kernel}.scalar.wasm`,
  );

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

export function hashJob(spec, message, options) {
  const { outputLength, stateLength, values } = readConfig('', spec, options);
  return [
    [outputLength, [0, 1, 2].map((i) => spec.constants[i] ?? 0)],
    [stateLength, spec.stride, spec.holdBack, +spec.isExtendable, +!!spec.isTree?.(values)],
    [
      values.length,
      values.map((value, i) => [+(typeof value === 'number'), +!!spec.options[i].atEnd, value]),
    ],
    message,
  ];
}

/** The input of hash_driver.c. A case with an `operation` goes to `hash_operate`. */
export function hashInput(cases, alignments) {
  const jobs = cases.map(({ spec, message, options, operation, argument = 0 }) => [
    [alignments, +(operation !== undefined), operation ?? 0, argument],
    hashJob(spec, message, options),
  ]);
  return encode([tableOf(cases[0].spec), jobs.length, jobs]);
}
