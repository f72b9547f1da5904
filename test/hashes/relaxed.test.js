import { describe, expect, test } from 'vitest';
import { answers } from '../support/fixtures.js';
import { GROESTL_BUILDS, runInBuild } from '../support/relaxed.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

function testBothBuilds(vectorsOf) {
  const rows = [224, 256, 384, 512, '256r1', '512r1'].flatMap((bits) =>
    GROESTL_BUILDS.map((build) => [`groestl${bits}`, build]),
  );
  test.each(rows)('%s, %s', async (name, build) => {
    const vectors = vectorsOf(name).filter(({ slow }) => !slow);
    expect(await runInBuild(build, name, vectors)).toEqual(vectors.map(({ output }) => output));
  });
}

describe("known answers in Grøstl's two SIMD builds", () =>
  testBothBuilds((name) => answers[name].cases));

describeWithVectors("conformance of Grøstl's two SIMD builds", () => testBothBuilds(loadVectors));
