import { expect } from 'vitest';
import { execute } from './compile.js';

const FLAGGED = 99;

/** Whether a branch or an address of the program depends on a secret. It must print `outputs`. */
export async function isFlagged(program, input, outputs) {
  const { code, lines, stderr } = await execute(
    'valgrind',
    ['--quiet', `--error-exitcode=${FLAGGED}`, program],
    input,
  );
  expect(lines, stderr).toEqual(outputs);
  expect(stderr).toMatch(code === 0 ? /^$/ : /uninitialised value/);
  return code === FLAGGED;
}
