import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';

const folder = process.env.HASHLANES_VECTORS;

export function loadVectors(name) {
  const { cases } = JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));
  if (cases.length === 0) throw new Error(`${name}.json has no cases`);
  return cases;
}

/** A suite that runs if `available`, and otherwise says that it is skipped and why. */
export function describeIf(available, whyNot, title, suite) {
  if (available) return describe(title, suite);
  process.stderr.write(`SKIPPED: ${title}, because ${whyNot}.\n`);
  test.skip(title, suite);
}

/** A suite over the vector files, which are not part of the repository. */
export function describeWithVectors(title, suite) {
  describeIf(folder, 'HASHLANES_VECTORS does not name a folder of vector files', title, suite);
}
