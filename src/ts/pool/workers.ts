import { now, startWorker, whyMemoryCannotBeShared, workersThatFit } from '#platform';
import type { Report } from '../task/messages.js';
import { PoolWorker } from './pool-worker.js';
import type { Settings } from './settings.js';

/** The cause may pass, such as a process running out of file descriptors. */
const RETRY_START_AFTER_MS = 60_000;

/**
 * - `'threads'`: a job's lanes run in parallel, on workers that share its memory.
 * - `'worker'`: each job runs on one worker.
 * - `'inline'`: jobs run on the calling thread, in time slices.
 */
export type Mode = 'threads' | 'worker' | 'inline';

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
  /** The memory of ended workers that is not yet free. */
  endingKiB = 0;
  /** Set when a job finds that memory cannot be shared. */
  whySharingFailed: string | undefined;

  readonly #settings: Settings;
  readonly #listener: WorkersListener;
  readonly #maxWorkers = workersThatFit();
  readonly #exiting = new Set<Promise<void>>();
  /** What the latest worker to start said about itself. */
  #greeting: { readonly whyUnshared: string | undefined } | undefined;
  #startFailure: { readonly reason: string; readonly at: number } | undefined;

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
    return this.#whyStartFailed() ? Math.min(this.all.size, this.limit) : this.limit;
  }

  /** The best mode on present knowledge, and what prevents a better one. */
  mode(): { mode: Mode; reason?: string } {
    const { threads } = this.#settings;
    const whyFewer =
      this.#whyStartFailed() ??
      (this.limit < threads
        ? 'the limit on address space leaves too little for workers'
        : `threads is ${threads === 0 ? 'set to 0' : 1}`);
    if (this.capacity === 0) return { mode: 'inline', reason: whyFewer };
    const reason =
      whyMemoryCannotBeShared() ??
      this.#greeting?.whyUnshared ??
      this.whySharingFailed ??
      (this.capacity === 1 ? whyFewer : undefined);
    return reason ? { mode: 'worker', reason } : { mode: 'threads' };
  }

  get canShare(): boolean {
    return this.mode().mode === 'threads';
  }

  /** Makes `mode` rest on a worker that really started, or failed to. */
  async prove(): Promise<void> {
    if (this.#greeting && !this.#startFailure) return;
    if ([...this.all].every((worker) => worker.isRetiring) && this.maySpawn) this.spawn();
    await this.allStarted();
  }

  allStarted(): Promise<unknown> {
    return Promise.all([...this.all].map((worker) => worker.started));
  }

  /** Workers that are free for new work. Some may still be starting. */
  idle(): PoolWorker[] {
    return [...this.all].filter((worker) => worker.isIdle);
  }

  get maySpawn(): boolean {
    return this.all.size < this.capacity;
  }

  spawn(): PoolWorker {
    const { createWorker, workerSource } = this.#settings;
    const worker = new PoolWorker(createWorker ?? (() => startWorker(workerSource)), {
      onReport: (sender, report) => this.#onReport(sender, report),
      onLost: (lost, reason) => this.#onLost(lost, reason),
      onIdleTimeout: (idle) => this.end(idle),
    });
    this.all.add(worker);
    return worker;
  }

  /** Ends the idle workers that are not wanted any more, and lets the others rest. */
  tidy(): void {
    for (const worker of this.all) {
      if (worker.isBusy) continue;
      if (worker.isRetiring || this.all.size > this.limit) this.end(worker);
      else worker.rest(this.#settings.idleTimeoutMs);
    }
  }

  /** Makes idle workers count their idle time anew, and gives a failed start another try. */
  applySettings(): void {
    this.#forgetFailures();
    for (const worker of this.all) worker.wake();
  }

  /** Ends each present worker once it is free, and forgets what they showed to be impossible. */
  async retireAll(): Promise<void> {
    const workers = [...this.all];
    for (const worker of workers) worker.isRetiring = true;
    this.#forgetFailures();
    this.tidy();
    await Promise.all([...this.#exiting, ...workers.map((worker) => worker.exited)]);
  }

  /** For another kind of worker, about which nothing is known yet. */
  replaceAll(): void {
    this.#greeting = undefined;
    this.retireAll();
  }

  /** Ends a worker. Those that have seen its memory keep it allocated, so they end too when they can. */
  end(worker: PoolWorker): void {
    if (!this.all.delete(worker)) return;
    const { exited, guests, heldKiB } = worker;
    worker.terminate();
    this.#exiting.add(exited);
    exited.then(() => this.#exiting.delete(exited));

    this.endingKiB += heldKiB;
    Promise.all([worker, ...guests].map((holder) => holder.exited)).then(() => {
      this.endingKiB -= heldKiB;
      this.#listener.onFreed();
    });
    exited.then(() => {
      for (const other of this.all) other.guests.delete(worker);
    });
    for (const guest of guests) {
      guest.isRetiring = true;
      if (!guest.isBusy) this.end(guest);
    }
  }

  #whyStartFailed(): string | undefined {
    const failure = this.#startFailure;
    return failure && now() - failure.at < RETRY_START_AFTER_MS ? failure.reason : undefined;
  }

  #forgetFailures(): void {
    this.#startFailure = this.whySharingFailed = undefined;
  }

  #onReport(worker: PoolWorker, report: Report): void {
    if (report.type === 'ready' && !worker.isRetiring) {
      this.#greeting = report;
      if (!this.#whyStartFailed()) this.#startFailure = undefined;
    }
    if (report.type === 'unshared') this.whySharingFailed = report.why;
    this.#listener.onReport(worker, report);
  }

  #onLost(worker: PoolWorker, reason: string): void {
    if (!worker.isReady && !worker.isRetiring)
      this.#startFailure = { reason: `a worker could not start: ${reason}`, at: now() };
    this.end(worker);
    this.#listener.onLost(worker, reason);
  }
}
