import { now, whyMemoryCannotBeShared } from '#platform';
import type { Report } from './messages.js';
import { PoolWorker } from './pool-worker.js';
import type { Settings } from './settings.js';
import type { Team } from './team.js';

/** The cause may pass, such as a process running out of file descriptors. */
const RETRY_START_AFTER_MS = 60_000;

/**
 * - `'threads'`: a job's lanes run in parallel, on workers that share its memory.
 * - `'worker'`: each job runs on one worker.
 * - `'inline'`: jobs run on the calling thread, in time slices.
 */
export type Mode = 'threads' | 'worker' | 'inline';

interface RosterListener {
  onReport(worker: PoolWorker, report: Report): void;
  /** The worker, which was on `team` if any, is already off the roster. */
  onLost(worker: PoolWorker, team: Team | undefined, reason: string): void;
}

/** The pool's workers: which exist, what each works on, and what they have shown to be possible. */
export class Roster {
  private readonly settings: Settings;
  private readonly listener: RosterListener;
  private readonly teams = new Map<PoolWorker, Team | undefined>();
  private readonly exiting = new Set<Promise<void>>();
  /** What the latest worker to start said about itself. */
  private greeting: { readonly whyUnshared: string | undefined } | undefined;
  private startFailure: { readonly reason: string; readonly at: number } | undefined;
  isSharingRefused = false;

  constructor(settings: Settings, listener: RosterListener) {
    this.settings = settings;
    this.listener = listener;
  }

  private get workers(): PoolWorker[] {
    return [...this.teams.keys()];
  }

  /** The best mode on present knowledge, and what prevents a better one. */
  mode(): { mode: Mode; reason?: string } {
    const { threads } = this.settings;
    const startFailure = this.whyStartFailed();
    if (threads === 0) return { mode: 'inline', reason: 'threads is set to 0' };
    if (startFailure && this.teams.size === 0) return { mode: 'inline', reason: startFailure };
    const reason =
      whyMemoryCannotBeShared() ??
      this.greeting?.whyUnshared ??
      (this.isSharingRefused ? 'the engine refused a shared memory' : undefined) ??
      (threads === 1 ? 'threads is 1' : undefined) ??
      (this.teams.size === 1 ? startFailure : undefined);
    return reason ? { mode: 'worker', reason } : { mode: 'threads' };
  }

  /** How many workers there can be at present. */
  get capacity(): number {
    const { threads } = this.settings;
    return this.whyStartFailed() ? Math.min(this.teams.size, threads) : threads;
  }

  get canShare(): boolean {
    return this.mode().mode === 'threads';
  }

  /** Makes `mode` rest on a worker that really started, or failed to. */
  async prove(): Promise<void> {
    if (this.greeting && !this.startFailure) return;
    if (this.workers.every((worker) => worker.isRetiring)) this.hire();
    await this.allStarted();
  }

  allStarted(): Promise<unknown> {
    return Promise.all(this.workers.map((worker) => worker.started));
  }

  teamOf(worker: PoolWorker): Team | undefined {
    return this.teams.get(worker);
  }

  assign(worker: PoolWorker, team: Team): void {
    this.teams.set(worker, team);
    worker.wake();
  }

  release(worker: PoolWorker): void {
    if (this.teams.has(worker)) this.teams.set(worker, undefined);
  }

  /** Workers that are free for new work. Some may still be starting. */
  idle(): PoolWorker[] {
    return this.workers.filter((worker) => !this.teams.get(worker) && !worker.isRetiring);
  }

  /** Starts another worker, if the settings and the platform allow one. */
  hire(): PoolWorker | undefined {
    if (this.teams.size >= this.settings.threads || this.whyStartFailed()) return undefined;
    const worker = new PoolWorker(this.settings.createWorker, {
      onReport: (sender, report) => this.onReport(sender, report),
      onLost: (lost, reason) => this.onLost(lost, reason),
      onIdleTimeout: (idle) => this.dismiss(idle),
    });
    this.teams.set(worker, undefined);
    return worker;
  }

  /**
   * A free worker to own a job of this size: the one whose memory fits it best. Idle memory counts
   * against the budget too, and only ending a worker frees it.
   */
  findOwner(memoryKiB: number): PoolWorker | undefined {
    const growth = (worker?: PoolWorker) => Math.max(0, memoryKiB - (worker?.heldKiB ?? 0));
    for (;;) {
      const idle = this.idle().sort(
        (a, b) => +b.isReady - +a.isReady || growth(a) - growth(b) || a.heldKiB - b.heldKiB,
      );
      const [best] = idle;
      const hoarder = idle.findLast((worker) => worker.heldKiB > (worker === best ? memoryKiB : 0));
      let heldKiB = growth(best);
      for (const worker of this.workers) heldKiB += worker.heldKiB;

      if (!hoarder || heldKiB <= this.settings.memoryBudgetKiB) return best ?? this.hire();
      this.dismiss(hoarder);
    }
  }

  /** Ends the idle workers that are not wanted any more, and lets the others rest. */
  tidy(): void {
    for (const [worker, team] of this.teams) {
      if (team) continue;
      if (worker.isRetiring || this.teams.size > this.settings.threads) this.dismiss(worker);
      else worker.rest(this.settings.idleTimeoutMs);
    }
  }

  /** Makes idle workers count their idle time anew, and gives a failed start another try. */
  applySettings(): void {
    this.forgetFailures();
    for (const worker of this.workers) worker.wake();
  }

  /** Ends each present worker once it is free, and forgets what they showed to be impossible. */
  async retireAll(): Promise<void> {
    const { workers } = this;
    for (const worker of workers) worker.isRetiring = true;
    this.forgetFailures();
    this.tidy();
    await Promise.all([...this.exiting, ...workers.map((worker) => worker.exited)]);
  }

  /** For a new `createWorker`, about which nothing is known yet. */
  replaceAll(): void {
    this.greeting = undefined;
    this.retireAll();
  }

  private whyStartFailed(): string | undefined {
    const failure = this.startFailure;
    return failure && now() - failure.at < RETRY_START_AFTER_MS ? failure.reason : undefined;
  }

  private forgetFailures(): void {
    this.startFailure = undefined;
    this.isSharingRefused = false;
  }

  private onReport(worker: PoolWorker, report: Report): void {
    if (report.type === 'ready' && !worker.isRetiring) {
      this.greeting = report;
      if (!this.whyStartFailed()) this.startFailure = undefined;
    }
    this.listener.onReport(worker, report);
  }

  private onLost(worker: PoolWorker, reason: string): void {
    if (!worker.isReady && !worker.isRetiring)
      this.startFailure = { reason: `a worker could not start: ${reason}`, at: now() };
    const team = this.teams.get(worker);
    this.dismiss(worker);
    this.listener.onLost(worker, team, reason);
  }

  private dismiss(worker: PoolWorker): void {
    if (!this.teams.delete(worker)) return;
    worker.terminate();
    this.exiting.add(worker.exited);
    worker.exited.then(() => this.exiting.delete(worker.exited));

    for (const other of this.workers) other.guests.delete(worker);
    for (const guest of worker.guests) {
      guest.isRetiring = true;
      if (!this.teams.get(guest)) this.dismiss(guest);
    }
  }
}
