import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that lasts until the end of the test. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'hashlanes-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The path of a file that does. */
export function scratchFile(content = '') {
  const path = join(scratchFolder(), 'file');
  writeFileSync(path, content);
  return path;
}
