// A PostgreSQL server from conda-forge, on loopback.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { condaBin } from '../../scripts/programs.js';
import { freePort } from '../support/browsers.js';

const NOBODY = 65_534;

/** Gives the folder of its programs, the `PG…` variables that reach it, and `stop`. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'hashlanes-postgres-'));
  chmodSync(folder, 0o777);
  // PostgreSQL refuses to run as root, and another user cannot read root's cache. So it is installed here.
  const bin = condaBin('programs', ['postgresql=17'], folder);
  const [data, port] = [join(folder, 'data'), await freePort()];
  const options = { cwd: folder, ...(process.getuid() === 0 && { uid: NOBODY, gid: NOBODY }) };
  execFileSync(
    join(bin, 'initdb'),
    ['-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync', data],
    options,
  );
  const flags = ['-D', data, '-h', '127.0.0.1', '-p', port, '-k', '', '-F'];
  const server = spawn(join(bin, 'postgres'), flags, { ...options, stdio: 'ignore' });
  const exited = once(server, 'exit');
  const env = { PGHOST: '127.0.0.1', PGPORT: String(port), PGUSER: 'postgres' };
  await vi.waitFor(() => execFileSync(join(bin, 'pg_isready'), { env }), { timeout: 60_000 });
  return {
    bin,
    env,
    async stop() {
      server.kill('SIGTERM'); // This waits until the clients have left.
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}
