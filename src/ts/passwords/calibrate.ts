import { now } from '#platform';
import { type Argon2Costs, readArgon2Options } from '../algorithms/argon2/parameters.js';
import { presets } from '../algorithms/argon2/presets.js';
import { rehearse } from '../algorithms/argon2/warm-up.js';
import { readInteger, readSignal } from '../common/options.js';
import { DEFAULT_LIMITS } from '../kdf-driver/limits.js';
import { roomForJobKiB } from '../pool/api.js';

/** What `calibrate` aims for. */
export interface CalibrateOptions {
  /** How long one hash should take, in milliseconds. */
  targetMs: number;
  /** The most memory that one hash may take, in KiB: at least OWASP's minimum of 19,456. */
  maxMemoryKiB: number;
  /** The number of lanes, which the result keeps. Default: 4. */
  parallelism?: number | undefined;
  /** Aborting it stops the measuring, and the call rejects with `signal.reason`. */
  signal?: AbortSignal | undefined;
}

const MAX_ROUNDS = 4;
const TOLERANCE = 0.1;

/** Time grows in proportion to passes, so more of them need not be sat through. */
const MAX_TIMED_PASSES = 8;

/** The costs nearest to `work`, which is memory times passes, with as much memory as possible. */
function costsFor(work: number, maxMemoryKiB: number, parallelism: number): Argon2Costs {
  const { maxWork, maxPasses } = DEFAULT_LIMITS;
  const clamp = (value: number, min: number, max: number) => Math.max(min, Math.min(value, max));
  const ceiling = Math.min(maxMemoryKiB, DEFAULT_LIMITS.maxMemoryKiB);
  const wholeMiB = 1024 * Math.round(work / presets.owasp.passes / 1024);
  const memoryKiB = clamp(wholeMiB, presets.owasp.memoryKiB, ceiling);
  const mostPasses = Math.min(maxPasses, Math.floor(maxWork / memoryKiB));
  const passes = clamp(Math.round(work / memoryKiB), presets.owasp.passes, mostPasses);
  return { memoryKiB, passes, parallelism };
}

/** The better of two runs, since the first also pays for fresh memory and any start-up. */
async function measureMs(costs: Argon2Costs, signal: AbortSignal | undefined): Promise<number> {
  const passes = Math.min(costs.passes, MAX_TIMED_PASSES);
  let best = Infinity;
  for (let run = 0; run < 2; run++) {
    const start = now();
    await rehearse('calibrate', { ...costs, passes }, signal);
    best = Math.min(best, now() - start);
  }
  return (best * costs.passes) / passes;
}

/**
 * Finds Argon2id costs that take about `targetMs` on this device: it raises memory first, then
 * passes. The result is never below `presets.owasp`, nor beyond the default `limits` or half of a
 * container's free memory. It takes several times `targetMs`, and needs the pool to be otherwise idle.
 */
export async function calibrate(options: CalibrateOptions): Promise<Argon2Costs> {
  const call = 'calibrate';
  const given = readArgon2Options(call, options, [
    'targetMs',
    'maxMemoryKiB',
    'parallelism',
    'signal',
  ]);
  const { parallelism: lanes = presets.rfc9106LowMemory.parallelism } = given;
  const targetMs = readInteger(call, 'targetMs', given.targetMs, [1, Number.MAX_SAFE_INTEGER]);
  const allowedKiB = readInteger(
    call,
    'maxMemoryKiB',
    given.maxMemoryKiB,
    [presets.owasp.memoryKiB, Infinity],
    " (OWASP's minimum)",
  );
  const parallelism = readInteger(call, 'parallelism', lanes, [1, DEFAULT_LIMITS.maxParallelism]);
  const signal = readSignal(call, given.signal);
  // The costs must still fit once the program has grown.
  const maxMemoryKiB = Math.min(allowedKiB, Math.floor(roomForJobKiB() / 2));

  let costs = costsFor(0, maxMemoryKiB, parallelism);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const ms = await measureMs(costs, signal);
    // A clock that is coarse or stands still measures nothing, and must not lead to the largest costs.
    if (ms === 0) break;
    const next = costsFor(
      (costs.memoryKiB * costs.passes * targetMs) / ms,
      maxMemoryKiB,
      parallelism,
    );
    const change = (next.memoryKiB * next.passes) / (costs.memoryKiB * costs.passes);
    costs = next;
    if (Math.abs(change - 1) <= TOLERANCE) break;
  }
  return costs;
}
