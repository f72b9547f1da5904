// Several copies of the library in one process, as test runners and hot reloads make them.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/files.js';
import { root, runModule } from '../support/node.js';

test('a new copy ends the workers of the last one, also those that its waiting jobs start', async () => {
  const folder = scratchFolder();
  cpSync(join(root, 'dist/node'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  const memoryKiB = await runModule(`
    const next = await import(${JSON.stringify(join(folder, 'index.js'))});
    h.configure({ threads: 1, idleTimeoutMs: 600_000 });
    const jobs = Array.from({ length: 6 }, () => h.hashPassword('password', h.presets.owasp));
    next.configure({ threads: 1 });
    await Promise.all(jobs);
    const held = async () => (await h.runtimeInfo()).memoryKiB;
    for (let i = 0; i < 200 && (await held()) > 0; i++) await new Promise((resolve) => setTimeout(resolve, 25));
    console.log(await held());`);
  expect(memoryKiB).toBe('0');
});
