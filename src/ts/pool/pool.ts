import { nextTurn, toSharedModule } from '#platform';
import type { Bytes } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';
import { compile } from '../wasm/compile.js';
import type { Build } from '../wasm/kernel.js';
import { MAX_32_BIT_KIB } from '../wasm/layout.js';
import { runInline } from './inline.js';
import type { Job } from './job.js';
import type { Modules, Outcome, Report } from './messages.js';
import type { PoolWorker } from './pool-worker.js';
import { Roster } from './roster.js';
import { defaultSettings, type Settings } from './settings.js';
import { Team } from './team.js';

/**
 * Starts jobs in the order of their arrival, within the memory budget. Under load each job gets one
 * worker, which gives the most throughput; workers left over help running jobs, for the least latency.
 */
export class Pool {
  readonly settings = defaultSettings();
  readonly roster = new Roster(this.settings, {
    onReport: (worker, report) => this.onReport(worker, report),
    onLost: (worker, team, reason) => this.onLost(worker, team, reason),
  });
  readonly queue: Job[] = [];
  /** An inline job has no team. */
  readonly running = new Map<Job, Team | undefined>();
  private readonly sharedModules = new Map<Build, WebAssembly.Module>();
  private isRecruitingDue = false;

  submit(job: Job): void {
    const { maxQueue, threads } = this.settings;
    this.enqueue(job);
    // Further back, a job can neither start nor recall a helper, and a burst of calls should be cheap.
    if (this.queue.length <= threads + 1) this.dispatch();
    if (this.queue.length <= maxQueue || this.queue.at(-1) !== job || job.order.isOptional) return;
    // If its kernel cannot run at all, that is the better reason.
    if (this.countWaiting() > maxQueue && this.modulesFor(job)) {
      const message = `${job.order.call}: the queue is full (maxQueue is ${maxQueue})`;
      job.cancel(new HashlanesError('QUEUE_FULL', message));
    }
  }

  configure(changes: Partial<Settings>): void {
    const { createWorker } = this.settings;
    Object.assign(this.settings, changes);
    if (this.settings.createWorker !== createWorker) this.roster.replaceAll();
    this.roster.applySettings();
    this.dispatch();
  }

  async shutdown(): Promise<void> {
    const accepted = [...this.running.keys(), ...this.queue];
    if (accepted.length > 0) await Promise.all(accepted.map((job) => job.untilEnded()));
    await this.roster.retireAll();
  }

  /** How many threads optional work may use: those that no other job has or waits for. */
  spareThreads(): number {
    const isWanted = this.queue.some(({ order }) => !order.isOptional);
    if (isWanted) return 0;
    const others = this.teams().filter(({ job }) => !job.order.isOptional);
    return Math.max(
      0,
      others.reduce((spare, team) => spare - 1 - team.passingWorkers, this.roster.capacity),
    );
  }

  private teams(): Team[] {
    return [...this.running.values()].filter((team) => team !== undefined);
  }

  /** The length of the queue, without the jobs for which a worker will be free in a moment. */
  private countWaiting(): number {
    const count = this.queue.filter(({ order }) => !order.isOptional).length;
    const [next] = this.queue;
    if (!next || !this.fitsBudget(next)) return count;
    return this.teams().reduce((rest, team) => rest - team.passingWorkers, count);
  }

  /** Takes back a job that has not left this thread. */
  private requeue(team: Team): void {
    this.roster.release(team.owner);
    this.running.delete(team.job);
    this.enqueue(team.job);
  }

  private enqueue(job: Job): void {
    const position = this.queue.findLastIndex(({ arrival }) => arrival < job.arrival) + 1;
    this.queue.splice(position, 0, job);
    job.stop = () => {
      this.queue.splice(this.queue.lastIndexOf(job), 1);
      this.end(job);
    };
  }

  /** Brings the pool up to date after any change. */
  private dispatch(): void {
    this.roster.tidy();
    // A worker that has come free is quicker than one that is still starting.
    if (this.roster.idle().some((worker) => worker.isReady)) {
      for (const team of this.teams()) if (!team.hasBegun) this.requeue(team);
    }
    while (this.queue[0] && this.fitsBudget(this.queue[0]) && this.start(this.queue[0])) {
      this.queue.shift();
    }
    // Not at once: in a burst of calls, the second would only have to recall the first one's helper.
    if (this.isRecruitingDue) return;
    this.isRecruitingDue = true;
    Promise.resolve().then(() => {
      this.isRecruitingDue = false;
      this.recruit();
    });
  }

  private fitsBudget(job: Job): boolean {
    if (job.order.isOptional) return true;
    let runningKiB = 0;
    for (const { order } of this.running.keys()) runningKiB += order.memoryKiB;
    return runningKiB === 0 || runningKiB + job.order.memoryKiB <= this.settings.memoryBudgetKiB;
  }

  /** Tells whether a thread was free for the job. */
  private start(job: Job): boolean {
    const { memoryKiB } = job.order;
    const owner = this.settings.threads > 0 ? this.roster.findOwner(memoryKiB) : undefined;
    if (owner) {
      const team = new Team(job, owner);
      this.running.set(job, team);
      this.roster.assign(owner, team);
      job.stop = () => {
        this.roster.release(owner);
        this.end(job);
      };
      if (owner.isReady) this.begin(team);
      // While the worker starts, which it does only once this thread's event loop has turned.
      else nextTurn().then(() => this.modulesFor(job));
      return true;
    }

    if (this.roster.mode().mode === 'inline') {
      if ([...this.running.values()].includes(undefined)) return false;
      this.running.set(job, undefined);
      runInline(job).then((output) => this.end(job, output));
      return true;
    }

    let wanted = this.queue.length;
    for (const team of this.teams()) wanted -= team.recallHelpers(wanted);
    return false;
  }

  private begin(team: Team): void {
    const { job, owner } = team;
    const modules = this.modulesFor(job);
    if (!modules) return;
    team.begin(modules, this.seatsFor(team));
    owner.heldKiB = Math.max(owner.heldKiB, job.order.memoryKiB);
  }

  /** If the kernel does not compile, the job is about to fail. */
  private modulesFor(job: Job): Modules | undefined {
    const { call, build, memoryKiB } = job.order;
    let plain: WebAssembly.Module | undefined;
    try {
      plain = compile(call, build);
      if (memoryKiB > 0 && this.roster.canShare) {
        const shared = this.sharedModules.get(build) ?? toSharedModule(build.code);
        this.sharedModules.set(build, shared);
        return { plain, shared };
      }
    } catch (error) {
      // An engine may have SharedArrayBuffer and no wasm threads.
      if (plain) this.roster.isSharingRefused = true;
      else Promise.resolve().then(() => job.cancel(error)); // Not in the midst of `dispatch`.
    }
    return plain && { plain };
  }

  private seatsFor({ job: { order }, owner }: Team): number {
    const width = order.wantsPagingIn && order.memoryKiB > owner.heldKiB ? 2 : order.width;
    return this.roster.canShare ? Math.min(width, this.settings.threads) : 1;
  }

  /** Puts idle workers on jobs that can use them, and starts more if that would help. */
  private recruit(): void {
    const idle = this.roster.idle();
    const ready = idle.filter((worker) => worker.isReady);
    let missing = ready.length - idle.length; // Those still starting are on their way.

    for (const team of this.teams()) {
      for (const worker of ready.splice(0, team.freeSeats)) {
        this.roster.assign(worker, team);
        team.addHelper(worker);
      }
      // On a first call, the helpers start while the owner does.
      missing += team.hasBegun ? team.freeSeats : this.seatsFor(team) - 1;
    }
    while (missing > 0 && this.roster.hire()) missing--;
  }

  private onReport(worker: PoolWorker, report: Report): void {
    const team = this.roster.teamOf(worker);
    if (report.type === 'progress') {
      team?.job.report(report.fraction);
    } else if (report.type === 'ready') {
      if (team) this.begin(team);
      this.dispatch();
    } else if (report.type === 'done' && team) {
      if (report.failure && !report.failure.code) worker.lose(report.failure.message);
      else if (worker === team.owner) this.onOwnerDone(team, report);
      else this.onHelperDone(worker, team);
    }
  }

  private onOwnerDone(team: Team, { output, failure, isSharingRefused }: Outcome): void {
    if (isSharingRefused) this.roster.isSharingRefused = true;
    if (failure?.code) {
      team.job.fail(new HashlanesError(failure.code, failure.message));
      team.owner.isRetiring = true; // What memory it now holds is not known.
    }
    // No other kind of job can reuse a 64-bit memory, and only ending its worker surely frees it.
    if (team.job.order.memoryKiB > MAX_32_BIT_KIB) team.owner.isRetiring = true;
    this.roster.release(team.owner);
    team.dismissHelpers();
    this.end(team.job, output);
  }

  private onHelperDone(helper: PoolWorker, team: Team): void {
    this.roster.release(helper);
    team.removeHelper(helper);
    this.dispatch();
  }

  private onLost(worker: PoolWorker, team: Team | undefined, reason: string): void {
    if (team && !team.hasBegun) {
      this.requeue(team);
    } else if (team && this.running.has(team.job)) {
      team.loseMember(worker, reason);
      if (worker === team.owner) {
        team.dismissHelpers();
        this.end(team.job);
      }
    }
    this.dispatch();
  }

  private end(job: Job, output?: Bytes): void {
    this.running.delete(job);
    // The caller's code runs in here, and may call back into the pool.
    job.end(output);
    this.dispatch();
  }
}
