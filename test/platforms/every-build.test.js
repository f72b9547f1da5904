// Every build that the package ships gives its vectors, in Node 24, which can run them all.
import { afterAll, expect, test } from 'vitest';
import { runtime } from '../../scripts/programs.js';
import { argon2Vectors, hashVectors, here, keyVectors, runCheck, SHIPPED } from './support.js';

const node = [runtime('Node 24')];
const groestlVectors = () => hashVectors().filter(({ name }) => name.startsWith('groestl'));
const allVectors = () => [...hashVectors(), ...argon2Vectors(), ...keyVectors()];

const ROWS = [
  { force: 'simd', vectorsOf: allVectors },
  { force: 'scalar', vectorsOf: allVectors },
  { force: 'relaxed', vectorsOf: groestlVectors },
  { force: 'few-shuffles', vectorsOf: argon2Vectors },
  // A worker ends after each such job, so most run on the calling thread.
  { force: 'argon2-memory64.simd', vectorsOf: argon2Vectors, suffix: 'Sync' },
  { force: 'argon2-memory64.scalar', vectorsOf: argon2Vectors, suffix: 'Sync' },
];

const ran = [];

test.concurrent.each(ROWS)('$force', async ({ force, vectorsOf, suffix }) => {
  const settings = { force, suffix, vectors: vectorsOf() };
  const { wrong, builds, mode, reason } = await runCheck(
    node,
    here('node-entry.js'),
    'vectors',
    settings,
  );
  expect({ wrong, mode, reason }).toEqual({ wrong: [], mode: 'threads' });
  ran.push(builds.filter((name) => name.endsWith(force)));
});

afterAll(() => {
  if (ran.length === ROWS.length) expect(ran.flat().toSorted()).toEqual(SHIPPED.toSorted());
});
