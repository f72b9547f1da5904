// `hashlanes calibrate`.
import { parseArgs } from 'node:util';
import { calibrate, hashPassword, runtimeInfo, verifyPassword } from '../index.js';
import { type Command, wholeNumber } from './command.js';
import { print } from './output.js';

const [DEFAULT_TARGET_MS, DEFAULT_MAX_MEMORY_KIB] = [100, 65_536];
const MEASURING_MS = 1000;

/** How many logins a second this many clients get, each beginning its next when the last has ended. */
async function loginRate(stored: string, clients: number): Promise<number> {
  const start = performance.now();
  let logins = 0;
  async function client(): Promise<void> {
    do {
      await verifyPassword(stored, 'password');
      logins++;
    } while (performance.now() - start < MEASURING_MS);
  }
  await Promise.all(Array.from({ length: clients }, client));
  return (1000 * logins) / (performance.now() - start);
}

export const calibrateCommand: Command = {
  summary: "Find Argon2id's costs for this machine",
  help: () => `Usage: hashlanes calibrate [options]
Run it on the machine that will hash, while that is idle. It never goes below OWASP's minimum.

  --target-ms N       How long one login should take. Default: ${DEFAULT_TARGET_MS}
  --max-memory-kib N  The most memory for one login. Default: ${DEFAULT_MAX_MEMORY_KIB}`,
  async run(args) {
    const { values } = parseArgs({
      args,
      options: { 'target-ms': { type: 'string' }, 'max-memory-kib': { type: 'string' } },
    });
    const costs = await calibrate({
      targetMs: wholeNumber(values, 'target-ms') ?? DEFAULT_TARGET_MS,
      maxMemoryKiB: wholeNumber(values, 'max-memory-kib') ?? DEFAULT_MAX_MEMORY_KIB,
    });
    const { memoryKiB, passes, parallelism } = costs;
    await print(`{ memoryKiB: ${memoryKiB}, passes: ${passes}, parallelism: ${parallelism} }`);

    const stored = await hashPassword('password', costs);
    const threads = Math.max((await runtimeInfo()).threads, 1);
    const aloneMs = 1000 / (await loginRate(stored, 1));
    const rate = await loginRate(stored, 2 * threads);
    await print(
      `One login took ${Math.round(aloneMs)} ms. Under load, ${threads} ${threads === 1 ? 'thread' : 'threads'} did ${rate.toFixed(1)} logins a second.`,
    );
  },
};
