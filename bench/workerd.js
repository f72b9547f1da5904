// The processor time that a request takes in a local workerd, at each preset. It reads /proc, so it
// needs Linux. Run `npm run test:consumers` once before, which installs workerd.
//
//   node bench/workerd.js
import { spawn } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { root } from '../scripts/run.js';
import { freePort } from '../test/support/browsers.js';
import { writeWorkerdConfig } from '../test/support/workerd.js';
import { describeMachine } from './machine.js';
import { median, rounded } from './reports/figures.js';

const workerd = createRequire(join(root, 'test/consumers/'))('workerd');
const ROUNDS = 9;

const folder = mkdtempSync(join(tmpdir(), 'hashlanes-bench-'));
cpSync(join(root, 'dist/workerd'), folder, { recursive: true });
const library = readdirSync(folder).filter((file) =>
  /^(index|chunk|argon2).*\.js$|\.wasm$/.test(file),
);
writeFileSync(
  join(folder, 'main.js'),
  `import { hashPassword, presets } from './index.js';
  export default {
    async fetch({ url }) {
      const costs = presets[new URL(url).pathname.slice(1)];
      return new Response(costs && (await hashPassword('password', costs)));
    },
  };`,
);
writeWorkerdConfig(folder, ['main.js', ...library], '2026-01-01');

/** Of all the process's threads together. */
function processorMs(pid) {
  const nanoseconds = (thread) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10);
  return readdirSync(`/proc/${pid}/task`).reduce(
    (sum, thread) => sum + nanoseconds(thread) / 1e6,
    0,
  );
}

/** In a new process: the first request's time, and then the later ones'. */
async function measure(preset) {
  const port = await freePort();
  const args = ['serve', 'config.capnp', `--socket-addr=http=127.0.0.1:${port}`];
  const server = spawn(workerd.default, args, { cwd: folder, stdio: 'inherit' });
  const ask = (path) =>
    fetch(`http://127.0.0.1:${port}/${path}`).then((response) => response.text());
  try {
    while ((await ask('').catch(() => {})) === undefined && server.exitCode === null)
      await setTimeout(50);
    const times = [];
    for (let request = 0; request <= ROUNDS; request++) {
      const before = processorMs(server.pid);
      if (!(await ask(preset)).startsWith('$argon2id$')) throw new Error(`${preset} gave no hash.`);
      times.push(processorMs(server.pid) - before);
    }
    return times;
  } finally {
    server.kill();
  }
}

for (const preset of ['owasp', 'rfc9106LowMemory', 'rfc9106HighMemory']) {
  const [first, ...later] = await measure(preset);
  console.log(`${preset}: ${rounded(first)} ms at first, and then ${rounded(median(later))} ms`);
}
console.log(`workerd ${workerd.version} on ${describeMachine()}`);
rmSync(folder, { recursive: true });
