import {
  inSharedContext,
  now,
  startTimer,
  startWorker,
  whyMemoryCannotBeShared,
  workersThatFit,
} from '#platform';
import type { Report } from '../task/messages.js';
import { PoolWorker } from './pool-worker.js';
import type { Settings } from './settings.js';

/** The cause may pass, such as a process running out of file descriptors. */
const RETRY_START_AFTER_MS = 60_000;

interface WorkersListener {
  onReport(worker: PoolWorker, report: Report): void;
  /** The worker has died, and is no longer among the workers. */
  onLost(worker: PoolWorker, reason: string): void;
  /** The memory of a worker that was ended is free. */
  onFreed(): void;
}

/** The pool's workers: which exist, and what they have shown to be possible. */
export class Workers {
  readonly all = new Set<PoolWorker>();
  /** Workers that have been ended, until they have gone. */
  readonly exiting = new Set<PoolWorker>();
  /** The memory of ended workers that is not yet free. */
  endingKiB = 0;
  /** Set when a job finds that memory cannot be shared. */
  whySharingFailed: string | undefined;
  /** What the latest worker to start said about itself. */
  greeting: { readonly whyUnshared: string | undefined } | undefined;
  startFailure: { readonly reason: string; readonly at: number } | undefined;

  #cancelSpawn: (() => void) | undefined;
  readonly #settings: Settings;
  readonly #listener: WorkersListener;
  readonly #maxWorkers = workersThatFit();

  constructor(settings: Settings, listener: WorkersListener) {
    this.#settings = settings;
    this.#listener = listener;
  }

  /** The most workers that the settings and the process's limits allow. */
  get limit(): number {
    return Math.min(this.#settings.threads, this.#maxWorkers);
  }

  /** How many workers there can be at present. */
  get capacity(): number {
    return this.whyStartFailed ? Math.min(this.all.size, this.limit) : this.limit;
  }

  get whyStartFailed(): string | undefined {
    const failure = this.startFailure;
    return failure && now() - failure.at < RETRY_START_AFTER_MS ? failure.reason : undefined;
  }

  /** Whether several workers can share a job's memory, on present knowledge. */
  get canShare(): boolean {
    return (
      this.capacity > 1 &&
      !(whyMemoryCannotBeShared() ?? this.greeting?.whyUnshared ?? this.whySharingFailed)
    );
  }

  /** Workers that are free for new work. Some may still be starting. */
  idle(): PoolWorker[] {
    return [...this.all].filter((worker) => worker.isIdle);
  }

  get maySpawn(): boolean {
    return this.all.size < this.capacity;
  }

  /** Whether a worker could begin a job at once. */
  get hasOneReady(): boolean {
    return this.idle().some(({ isReady }) => isReady);
  }

  spawn(): PoolWorker {
    const { createWorker } = this.#settings;
    const worker = inSharedContext(
      () =>
        new PoolWorker(createWorker ?? (() => startWorker(WORKER_SOURCE)), {
          onReport: (sender, report) => this.#onReport(sender, report),
          onLost: (lost, reason) => this.#onLost(lost, reason),
          onIdleTimeout: (idle) => this.end(idle),
        }),
    );
    this.all.add(worker);
    return worker;
  }

  /** Has a worker ready for later jobs, unless the process exits first. */
  spawnSoon(): void {
    this.#cancelSpawn?.();
    const spawnIfNone = () =>
      this.all.size === 0 && this.maySpawn && this.spawn().rest(this.#settings.idleTimeoutMs);
    this.#cancelSpawn = inSharedContext(() => startTimer(0, spawnIfNone));
  }

  /** Ends the idle workers that are not wanted any more, and lets the others rest. */
  tidy(): void {
    for (const worker of this.all) {
      if (worker.isBusy) continue;
      if (worker.isRetiring || this.all.size > this.limit) this.end(worker);
      else worker.rest(this.#settings.idleTimeoutMs);
    }
  }

  forgetFailures(): void {
    this.startFailure = this.whySharingFailed = undefined;
  }

  /** Ends each present worker once it is free. Resolves when they have all gone. */
  retireAll(): Promise<unknown> {
    const present = [...this.all];
    this.#cancelSpawn?.();
    for (const worker of present) worker.isRetiring = true;
    this.forgetFailures();
    this.tidy();
    return Promise.all([...present, ...this.exiting].map(({ exited }) => exited));
  }

  /** Ends a worker. Those that have seen its memory keep it allocated, so they end too when they can. */
  end(worker: PoolWorker): void {
    if (!this.all.delete(worker)) return;
    const { exited, guests, heldKiB } = worker;
    worker.terminate();
    this.exiting.add(worker);
    exited.then(() => {
      this.exiting.delete(worker);
      for (const other of this.all) other.guests.delete(worker);
    });

    this.endingKiB += heldKiB;
    Promise.all([worker, ...guests].map((holder) => holder.exited)).then(() => {
      this.endingKiB -= heldKiB;
      this.#listener.onFreed();
    });
    for (const guest of guests) {
      guest.isRetiring = true;
      if (!guest.isBusy) this.end(guest);
    }
  }

  #onReport(worker: PoolWorker, report: Report): void {
    if (report.type === 'ready' && !worker.isRetiring) {
      this.greeting = report;
      if (!this.whyStartFailed) this.startFailure = undefined;
    }
    if (report.type === 'unshared') this.whySharingFailed = report.why;
    this.#listener.onReport(worker, report);
  }

  #onLost(worker: PoolWorker, reason: string): void {
    if (!worker.isReady && !worker.isRetiring)
      this.startFailure = { reason: `a worker could not start: ${reason}`, at: now() };
    this.end(worker);
    this.#listener.onLost(worker, reason);
  }
}
