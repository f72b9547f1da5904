// WebKitGTK through its WebDriver, on a virtual screen, for the tests and the benchmark.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { findOnPath, freePort } from './browsers.js';

export const findWebKit = () => findOnPath(['WebKitWebDriver']);

/** The resident MiB of the processes in a group that run pages. */
function residentMiBOf(group) {
  let total = 0;
  for (const pid of readdirSync('/proc').filter(Number)) {
    try {
      const status = readFileSync(`/proc/${pid}/status`, 'utf8');
      if (status.includes('WebKitWebProces') && status.includes(`NSpgid:\t${group}\n`))
        total += /VmRSS:\s+(\d+)/.exec(status)[1] / 1024;
    } catch {
      // It has ended meanwhile.
    }
  }
  return total;
}

/** `options` are JavaScriptCore's. Without the first, even an isolated page has no SharedArrayBuffer. */
export async function launchWebKit(options = {}) {
  const port = await freePort();
  const driver = spawn('xvfb-run', ['-a', findWebKit(), `--port=${port}`], {
    env: { ...process.env, JSC_useSharedArrayBuffer: '1', NO_AT_BRIDGE: '1', ...options },
    stdio: 'ignore',
    detached: true, // So that one signal ends the screen, the driver and the browser.
  });
  const exited = once(driver, 'exit');

  async function send(path, body, method = 'POST') {
    const request = { method, body: JSON.stringify(body) };
    const { value } = await (await fetch(`http://127.0.0.1:${port}${path}`, request)).json();
    if (value?.error) throw new Error(`WebKit: ${value.error}: ${value.message}`);
    return value;
  }
  for (let attempt = 0; !(await send('/status', undefined, 'GET').catch(() => false)); attempt++) {
    if (attempt === 300 || driver.exitCode !== null)
      throw new Error('WebKitWebDriver did not start');
    await setTimeout(100);
  }
  const session = await send('/session', {
    capabilities: { alwaysMatch: { timeouts: { script: 280_000 } } },
  });
  const at = `/session/${session.sessionId}`;

  return {
    version: session.capabilities.browserVersion,
    goto: (url) => send(`${at}/url`, { url }),
    /** The value of an expression, or of the promise that it gives. */
    evaluate: (expression) =>
      send(`${at}/execute/sync`, { script: `return ${expression}`, args: [] }),
    async setInputFiles(selector, path) {
      const [id] = Object.values(
        await send(`${at}/element`, { using: 'css selector', value: selector }),
      );
      await send(`${at}/element/${id}/value`, { text: path });
    },
    residentMiB: () => residentMiBOf(driver.pid),
    async close() {
      await send(at, undefined, 'DELETE').catch(() => {});
      process.kill(-driver.pid);
      await exited;
    },
  };
}
