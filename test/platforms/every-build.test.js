// Every build that the package ships gives its vectors, in Node 24, which can run them all.
import { expect, test } from 'vitest';
import { runtime } from '../../scripts/programs.js';
import { SPECS } from '../../scripts/specs.js';
import { KERNELS } from '../../scripts/wasm/kernels.js';
import {
  argon2Vectors,
  FUSING,
  hashVectors,
  here,
  keyVectors,
  runCheck,
  SHIPPED,
} from './support.js';

const node = runtime('Node 24');

/** The vectors that reach any of these kernels. */
function vectorsFor(kernels) {
  const kernelOf = ({ name }) => SPECS[name].kernel.builds[0].name.split('.')[0];
  const isArgon2 = (kernel) => kernel.startsWith('argon2');
  return [
    ...hashVectors().filter((vector) => kernels.includes(kernelOf(vector))),
    ...(kernels.some(isArgon2) ? argon2Vectors() : []),
    ...(kernels.some((kernel) => KERNELS[kernel].kdf && !isArgon2(kernel)) ? keyVectors() : []),
  ];
}

const { 'argon2-memory64': memory64, ...others } = KERNELS;
const kernelsWith = (build) =>
  Object.keys(others).filter((name) => others[name].builds.includes(build));

const ROWS = [
  ...[...new Set(Object.values(others).flatMap(({ builds }) => builds))].map((build) => ({
    force: build,
    build,
    kernels: kernelsWith(build),
  })),
  // A worker ends after each such job, so most run on the calling thread.
  ...memory64.builds.map((build) => ({
    force: `argon2-memory64.${build}`,
    build,
    kernels: ['argon2-memory64'],
    suffix: 'Sync',
  })),
];

async function expectVectors({ force, build, kernels, suffix }, flags) {
  const { wrong, builds, mode, reason } = await runCheck(
    [node, ...flags],
    here('node-entry.js'),
    'vectors',
    { force, suffix, vectors: vectorsFor(kernels) },
  );
  expect({ wrong, mode, reason }).toEqual({ wrong: [], mode: 'threads' });
  // A build that fails its own check is replaced, and the answers are then another's.
  expect(builds).toEqual(expect.arrayContaining(kernels.map((kernel) => `${kernel}.${build}`)));
}

test.concurrent.each(ROWS)('$force', (row) => expectVectors(row, []));

test.concurrent.each(ROWS.filter(({ build }) => build === 'wide'))('$force, fused', (row) =>
  expectVectors(row, FUSING),
);

test('the rows are of every shipped build', () => {
  const names = ROWS.flatMap(({ build, kernels }) => kernels.map((kernel) => `${kernel}.${build}`));
  expect(names.toSorted()).toEqual(SHIPPED.toSorted());
});
