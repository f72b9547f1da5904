import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/files.js';
import { COMMAND, root } from '../support/node.js';

export function hashlanes(args, input = '', variables = {}) {
  const env = { ...process.env, ...variables };
  const { status, stdout, stderr } = spawnSync(COMMAND, args, {
    input,
    env,
    maxBuffer: 2 ** 28,
  });
  return { status, stdout: String(stdout), stderr: String(stderr) };
}

/** The path of a module for `--policy`, with cheap costs. `settings` is source text, in which `h` and `f` are the entries. */
export function policyFile(settings = '') {
  const path = join(scratchFolder(), 'policy.mjs');
  writeFileSync(
    path,
    `import * as h from '${root}dist/node/index.js';
    import * as f from '${root}dist/node/formats.js';
    const costs = { memoryKiB: 8, passes: 1, parallelism: 1 };
    export default h.createPasswords({ costs, formats: f.commonFormats, ${settings} });`,
  );
  return path;
}
