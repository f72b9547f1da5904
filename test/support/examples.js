// The servers among the examples, on free ports, for their tests and the benchmark.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runtime } from '../../scripts/programs.js';
import { root } from './node.js';

/** Starts a program, and resolves once it has printed a URL. */
export async function startListener(program, args, env) {
  const child = spawn(program, args, { cwd: root, env: { ...process.env, ...env } });
  const exited = once(child, 'close').then(([code]) => code);
  let errors = '';
  child.stderr.on('data', (text) => {
    errors += text;
  });
  const [line] = await Promise.race([
    once(child.stdout, 'data'),
    exited.then(() => Promise.reject(new Error(errors))),
  ]);
  function stop() {
    child.kill();
    return exited;
  }
  return { url: /http\S+/.exec(line)[0], pid: child.pid, errors: () => errors, stop };
}

export async function startLoginServer(settings) {
  const folder = mkdtempSync(join(tmpdir(), 'hashlanes-login-'));
  const env = {
    PEPPER: 'a pepper for the tests',
    PORT: '0',
    DATABASE: join(folder, 'users.sqlite'),
    NODE_NO_WARNINGS: '1',
    ...settings,
  };
  const server = await startListener(runtime('Node 24'), ['examples/login-server/main.js'], env);
  const send = (path, body, signal) => fetch(server.url + path, { method: 'POST', body, signal });
  return {
    ...server,
    env,
    send,
    async post(path, name, password, signal) {
      const response = await send(path, JSON.stringify({ name, password }), signal);
      await response.text();
      return response.status;
    },
    close: () => server.stop().then(() => rmSync(folder, { recursive: true })),
  };
}
