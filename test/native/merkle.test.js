// SHA-256's `hash_many` has a path of its own for 64-byte messages, which the mixed lengths of the
// other suites never take.
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SPECS } from '../../scripts/specs.js';
import { pattern } from '../support/bytes.js';
import { compile, execute, SANITIZERS } from './compile.js';
import { hashInput } from './jobs.js';
import { isFlagged } from './valgrind.js';

function nodes(count) {
  const message = pattern(64 * count);
  const lengths = Array(count).fill(64);
  const digestOf = (_, i) =>
    createHash('sha256')
      .update(message.subarray(64 * i, 64 * i + 64))
      .digest('hex');
  return { spec: SPECS.sha256, message, lengths, output: lengths.map(digestOf).join('') };
}

test("a Merkle tree's nodes pass the sanitizers and Valgrind", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'hashlanes-native-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const built = (flags) =>
    compile({ kernel: 'sha256', build: 'simd' }, 'hash_driver', flags, folder);
  const cases = [3, 4, 5, 8, 11].map(nodes);
  const input = hashInput(cases, 2);
  const lines = cases.flatMap(({ output }) => [output, output]);

  const sanitized = await built(['-O0', ...SANITIZERS]);
  expect(await execute(sanitized, [], input)).toEqual({ code: 0, lines, stderr: '' });
  expect(await isFlagged(await built(['-O3']), input, lines)).toBe(false);
});
