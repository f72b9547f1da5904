// Makes every failed login take the same time, whichever row it met. The policy times each step of
// each check, and a failure waits until the slowest kind of row would have finished with its attempt.
import { now, startTimer } from '#platform';
import { watchAbort } from '../../pool/abort.js';
import { poolState } from '../../pool/api.js';
import { ON_RUN } from '../../pool/controls.js';
import type { Attempt } from '../attempt.js';
import { type Check, type CheckStep, kindOf, type RunCheckStep, stepsOf } from '../check.js';
import { Recent } from '../recent.js';

/** Their median leaves out a slow moment. */
const TIMES_KEPT = 5;

/** So that nearly every failure ends by the timer, and its own time does not show. */
const MARGIN = 1.2;

/** Covers a worker's start and its first use of memory, which only some kinds of row would meet. */
const COLD_START_MS = 200;

/** A slow kind of row that has left the table must not hold up failures for ever: 15 minutes. */
const MEMORY_MS = 900_000;
const MAX_KINDS = 256;

/** Of two middle values, the lower: a first time also pays for cold code and fresh memory. */
const median = (values: readonly number[]) =>
  values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? 0;

interface StepTimes {
  /** The latest, for an effort of 1. */
  readonly times: readonly number[];
  /** Whether it runs on the pool, and so shares the pool's delays. A single digest does not. */
  readonly isQueued: boolean;
}

/** What one policy has seen of late. */
export class CheckTimes {
  /** A row of each kind. */
  readonly #checks = new Recent<Check>(MAX_KINDS, MEMORY_MS);
  /** By the kind of step. */
  readonly #steps = new Recent<StepTimes>(MAX_KINDS, MEMORY_MS);

  addCheck(check: Check): void {
    this.#checks.set(kindOf(check), check);
  }

  addTime({ kind, effort }: CheckStep, ms: number, isQueued: boolean): void {
    const times = [...(this.#steps.get(kind)?.times ?? []), ms / effort].slice(-TIMES_KEPT);
    this.#steps.set(kind, { times, isQueued });
  }

  /** 0 if no such step has been timed. */
  expectedMs({ kind, effort }: CheckStep): number {
    return effort * median(this.#steps.get(kind)?.times ?? []);
  }

  /** How long the slowest kind of row would take, if each of its jobs had to wait for `delayMs`. */
  slowestMs(decoy: Check, attempt: Attempt, delayMs: number): number {
    const delayOf = ({ kind }: CheckStep) => (this.#steps.get(kind)?.isQueued ? delayMs : 0);
    const timeOf = (check: Check) =>
      stepsOf(check, attempt).reduce(
        (sum, step) => sum + delayOf(step) + MARGIN * this.expectedMs(step),
        0,
      );
    return Math.max(...[decoy, ...this.#checks.values()].map(timeOf));
  }
}

/** Times the steps of one login. */
export class LoginTimer {
  readonly startedAt = now();
  readonly #poolAtStart = poolState();
  readonly #times: CheckTimes;
  #jobs = 0;
  #delayedMs = 0;

  constructor(times: CheckTimes) {
    this.#times = times;
  }

  /** Whether the pool was busy, and none of its steps went there to show how busy. */
  get hasMissedQueue(): boolean {
    return this.#poolAtStart === 'busy' && this.#jobs === 0;
  }

  /**
   * How long its average job waited: in the queue, for a worker to start, or for this thread. That
   * comes from the present load and not from the row, so it is no part of the times that are kept.
   */
  get #delayMs(): number {
    return this.#delayedMs / Math.max(this.#jobs, 1);
  }

  /** How long this login must take if it fails. */
  failureMs(decoy: Check, attempt: Attempt): number {
    const slowestMs = (delayMs: number) => this.#times.slowestMs(decoy, attempt, delayMs);
    const coldMs = this.#poolAtStart === 'cold' ? COLD_START_MS + slowestMs(0) : 0;
    return Math.max(slowestMs(this.#delayMs), coldMs);
  }

  readonly runStep: RunCheckStep = async (step, compute, controls) => {
    const start = now();
    // Only a job on the pool reports it. Of any other step, all the time counts.
    let runMs: number | undefined;
    const result = await compute({
      ...controls,
      [ON_RUN]: (ms: number) => (runMs = (runMs ?? 0) + ms),
    });
    const ms = now() - start;
    this.#times.addTime(step, runMs ?? ms, runMs !== undefined);
    if (runMs !== undefined) {
      this.#delayedMs += Math.max(0, ms - runMs);
      this.#jobs++;
    }
    return result;
  };
}

export async function waitUntil(deadline: number, signal: AbortSignal | undefined): Promise<void> {
  // A timer may fire a little early.
  for (let ms = deadline - now(); ms > 0; ms = deadline - now()) {
    if (signal?.aborted) throw signal.reason;
    await new Promise<void>((resolve) => {
      const cancel = startTimer(Math.ceil(ms), wake, { keepsAlive: true });
      const unwatch = signal && watchAbort(signal, wake);
      function wake(): void {
        cancel();
        unwatch?.();
        resolve();
      }
    });
  }
}
