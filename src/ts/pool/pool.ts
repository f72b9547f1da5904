import { nextTurn, now, STARTS_WORKERS_SLOWLY, succeedLastPool } from '#platform';
import type { Bytes } from '../common/bytes.js';
import { HashlanesError } from '../common/errors.js';
import { Queue } from '../common/queue.js';
import { type JobSpec, REDO_ON_CALLER } from '../task/contract.js';
import { executeHere, spareArenaKiB } from '../task/local.js';
import { checkFits, trackPromisedMemory } from '../task/memory-limit.js';
import type { Outcome, Report } from '../task/messages.js';
import { runInSlices } from '../task/steps.js';
import { buildFor, distrust } from '../wasm/choose-build.js';
import { compile, compileShared } from '../wasm/compile.js';
import type { Build } from '../wasm/kernel.js';
import {
  type Budget,
  countStartable,
  fitsBudget,
  place,
  planWithMostThreads,
} from './admission.js';
import type { Job } from './job.js';
import type { PoolWorker } from './pool-worker.js';
import { RunningJob } from './running-job.js';
import { defaultSettings, type JobOutcome } from './settings.js';
import { Workers } from './workers.js';

const sum = (numbers: readonly number[]) => numbers.reduce((total, one) => total + one, 0);
const leastKiB = (spec: JobSpec) => spec.plan(1).memoryKiB;

/**
 * Starts jobs in the order of their arrival, within the memory budget. Under load each job gets one
 * worker, which gives the most throughput. Workers left over help running jobs, for the least
 * latency, and only those left over after that take background jobs.
 */
export class Pool {
  readonly settings = defaultSettings();
  readonly workers = new Workers(this.settings, {
    onReport: (worker, report) => this.#onReport(worker, report),
    onLost: (worker, reason) => this.#onLost(worker, reason),
    onFreed: () => this.dispatch(),
  });
  readonly queue = new Queue<Job>();
  readonly backgroundQueue = new Queue<Job>();
  /** A job that runs on the calling thread has no `RunningJob`. */
  readonly running = new Map<Job, RunningJob | undefined>();
  readonly totals = { completed: 0, failed: 0, aborted: 0, refused: 0 };
  /** The job that each busy worker owns or helps with. */
  readonly #assignments = new Map<PoolWorker, RunningJob>();
  #isHeadWaitingForWorker = false;
  #isSharingOutDue = false;

  constructor() {
    trackPromisedMemory(() => this.heldKiB());
    succeedLastPool(() => this.shutDown());
  }

  /** The workers end only after the accepted jobs, since a waiting job would start new ones. */
  async shutDown(): Promise<void> {
    const { running, queue, backgroundQueue } = this;
    const accepted = [
      ...running.keys(),
      ...queue.peek(Infinity),
      ...backgroundQueue.peek(Infinity),
    ];
    const untilEnded = accepted.map(
      (job) => new Promise<void>((resolve) => job.onEnded.push(resolve)),
    );
    if (accepted.length > 0) await Promise.all(untilEnded);
    await this.workers.retireAll();
  }

  /** Throws if the job is aborted already, cannot fit in memory, or would have to wait in a full queue. */
  checkAdmission(spec: JobSpec, signal: AbortSignal | undefined): void {
    if (signal?.aborted) {
      this.#count(spec, 'aborted');
      throw signal.reason;
    }
    checkFits(spec.call, leastKiB(spec), () => this.reusableKiB());
    const { maxQueue } = this.settings;
    if (this.queue.size < maxQueue || spec.isBackground) return;
    const freeThreads = Math.max(1, this.workers.capacity) - this.#runningJobs(false).length;
    const first = [...this.queue.peek(freeThreads).map((job) => job.spec), spec].map(leastKiB);
    if (this.queue.size - countStartable(first, freeThreads, this.#budget()) < maxQueue) return;
    // If its kernel cannot run at all, that is the better reason.
    compile(spec.call, buildFor(spec.kernel));
    this.#count(spec, 'refused');
    throw new HashlanesError(
      'QUEUE_FULL',
      `${spec.call}: the queue is full (maxQueue is ${maxQueue})`,
    );
  }

  submit(job: Job): void {
    this.#enqueue(job);
    // Not at once, so that the first of a burst of calls does not pass for a lone one.
    if (this.#isBetterHere(job)) Promise.resolve().then(() => this.dispatch());
    // A job far from the front cannot start yet, and skipping the dispatch keeps a burst of calls cheap.
    else if (this.queue.size <= this.settings.threads + 1 || job.spec.isBackground) this.dispatch();
  }

  /** A quick job that is alone ends on this thread before a new worker could begin it. */
  #isBetterHere({ spec }: Job): boolean {
    if (!STARTS_WORKERS_SLOWLY || !spec.isQuick || this.settings.createWorker) return false;
    const isAlone = this.queue.size === 1 && this.running.size === 0;
    return isAlone && !this.workers.hasOneReady;
  }

  #count({ call, isBackground }: JobSpec, outcome: JobOutcome, waitMs = 0, runMs = 0): void {
    if (isBackground) return;
    this.totals[outcome]++;
    try {
      this.settings.onJob?.({ call, outcome, waitMs, runMs });
    } catch {
      // A fault in someone's metrics must not fail a login.
    }
  }

  /** The memory of the running jobs, and what workers keep from earlier ones. */
  heldKiB(): number {
    const here = [...this.running].map(([{ spec }, onWorker]) => (onWorker ? 0 : leastKiB(spec)));
    return sum([...here, ...[...this.workers.all].map(({ heldKiB }) => heldKiB)]);
  }

  /** The memory that is freed or reused before a job that must run alone starts. */
  reusableKiB(): number {
    const { capacity, endingKiB } = this.workers;
    return this.heldKiB() + endingKiB + (capacity === 0 ? spareArenaKiB() : 0);
  }

  /** How many threads background jobs may use: those that no other job has or waits for. */
  spareThreads(): number {
    if (this.queue.size > 0) return 0;
    const wanted = this.#runningJobs(false).map((job) => this.running.get(job)?.wantedThreads ?? 0);
    return Math.max(0, this.workers.capacity - sum(wanted));
  }

  #runningJobs(isBackground: boolean): Job[] {
    return [...this.running.keys()].filter(({ spec }) => !spec.isBackground !== isBackground);
  }

  #onWorkers(): RunningJob[] {
    return [...this.running.values()].filter((running) => running !== undefined);
  }

  #budget(): Budget {
    const sizes = [...this.running].map(
      ([job, running]) => running?.committedKiB ?? leastKiB(job.spec),
    );
    return { budgetKiB: this.settings.memoryBudgetKiB, committedKiB: sum(sizes) };
  }

  /** A job that comes back goes to its old place, which is near the front. */
  #enqueue(job: Job, isComingBack = false): void {
    const queue = job.spec.isBackground ? this.backgroundQueue : this.queue;
    job.leaveQueue = queue.add(
      job,
      isComingBack ? ({ arrival }) => job.arrival < arrival : undefined,
    );
    job.stop = () => {
      job.leaveQueue();
      this.#end(job);
    };
  }

  /** Takes back a job that its owner does not have, or no longer has. */
  #requeue({ job, owner }: RunningJob): void {
    this.#release(owner);
    this.running.delete(job);
    this.#enqueue(job, true);
  }

  #assign(worker: PoolWorker, running: RunningJob): void {
    this.#assignments.set(worker, running);
    worker.isBusy = true;
    worker.wake();
  }

  #release(worker: PoolWorker): void {
    this.#assignments.delete(worker);
    worker.isBusy = false;
    worker.promisedKiB = 0;
  }

  /** Brings the pool up to date after any change. */
  dispatch(): void {
    this.workers.tidy();
    // A worker that has come free is quicker than one that is still starting.
    if (this.workers.hasOneReady) {
      for (const running of this.#onWorkers()) if (!running.hasBegun) this.#requeue(running);
    }
    this.#isHeadWaitingForWorker = false;
    while (this.queue.first && this.#start(this.queue.first));

    // Helpers and background jobs wait for a microtask, so that a burst's calls get their own workers first.
    if (this.#isSharingOutDue) return;
    this.#isSharingOutDue = true;
    Promise.resolve().then(() => {
      this.#isSharingOutDue = false;
      if (!this.#isHeadWaitingForWorker) this.#recruitHelpers();
      while (this.backgroundQueue.first && this.#start(this.backgroundQueue.first));
    });
  }

  /** Starts the first job of a queue, or prepares for that. Tells whether to try the first job again. */
  #start(job: Job): boolean {
    const { workers } = this;
    const { isBackground = false } = job.spec;
    const budget = this.#budget();
    if (this.#isBetterHere(job)) {
      job.onEnded.push(() => workers.spawnSoon());
      this.#runHere(job);
      return true;
    }
    // Without a worker to spare, a background job would wait for as long as the load lasts.
    if (job.mustRunHere || (isBackground ? this.spareThreads() : workers.capacity) === 0) {
      const isThreadTaken = this.#runningJobs(isBackground).some(
        (other) => !this.running.get(other),
      );
      if (isThreadTaken || !(isBackground || fitsBudget(leastKiB(job.spec), budget))) return false;
      this.#runHere(job);
      return true;
    }

    const { canShare } = workers;
    // While other jobs wait, more threads are worth no more memory.
    const roomKiB = this.queue.size > 1 ? 0 : budget.budgetKiB - budget.committedKiB;
    const plan = planWithMostThreads(job.spec.plan, canShare ? workers.limit : 1, roomKiB);
    // A plain memory is of no use to a job that wants helpers.
    for (const worker of workers.idle())
      if (plan.threads > 1 && !worker.canShare) workers.end(worker);
    const { all, maySpawn, endingKiB } = workers;
    const placement = place(plan.memoryKiB, { ...budget, workers: [...all], maySpawn, endingKiB });

    if (placement.action === 'wait for memory') return false;
    if (placement.action === 'wait for a worker') {
      if (!isBackground) this.#recallHelpers();
      return false;
    }
    if (placement.action === 'end') {
      workers.end(placement.worker);
      return true;
    }
    const owner = placement.action === 'assign' ? placement.worker : workers.spawn();
    this.#runOnWorker(new RunningJob(job, owner, plan, canShare));
    return true;
  }

  #recallHelpers(): void {
    this.#isHeadWaitingForWorker = true;
    let wanted = this.queue.size;
    for (const running of this.#onWorkers()) wanted -= running.recallHelpers(wanted);
  }

  /** Runs a job on the calling thread, in time slices. */
  async #runHere(job: Job): Promise<void> {
    job.start();
    this.running.set(job, undefined);
    job.stop = () => {}; // The job's next step sees that it has failed.
    let outputs: Bytes[] | undefined;
    try {
      // Also between jobs that each fit in one slice, the event loop must turn.
      await nextTurn();
      const options = {
        runner: 'inline' as const,
        onProgress: (fraction: number) => job.report(fraction),
        isStopped: () => job.hasFailed,
        capacityKiB: this.settings.memoryBudgetKiB,
      };
      if (!job.hasFailed) outputs = await runInSlices(executeHere(job.spec, options));
    } catch (error) {
      job.fail(error);
    }
    this.#end(job, outputs);
  }

  #runOnWorker(running: RunningJob): void {
    const { job, owner } = running;
    job.start();
    this.running.set(job, running);
    this.#assign(owner, running);
    owner.promisedKiB = running.plan.memoryKiB;
    job.stop = () => {
      this.#release(owner);
      this.#end(job);
    };
    if (owner.isReady) this.#begin(running);
    // Compiles while the worker starts, which it does only once this thread's event loop has turned.
    else nextTurn().then(() => this.#buildsFor(running));
  }

  #begin(running: RunningJob): void {
    const builds = this.#buildsFor(running);
    if (builds) running.begin(builds, this.workers.canShare, this.settings.memoryBudgetKiB);
  }

  /** The job's builds, compiled. Undefined if one does not compile: then the job is about to fail. */
  #buildsFor({ job, plan, owner }: RunningJob): Build[] | undefined {
    const { call, kernel, moreKernels = [] } = job.spec;
    const builds = [kernel, ...moreKernels].map(buildFor);
    try {
      for (const build of builds) compile(call, build);
    } catch (error) {
      Promise.resolve().then(() => job.cancel(error)); // Not in the midst of `dispatch`.
      return undefined;
    }
    const wantsShared = plan.memoryKiB > 0 && (owner.hasSharedMemory ?? this.workers.canShare);
    // An engine may have SharedArrayBuffer and no wasm threads.
    if (wantsShared && !builds.every(compileShared))
      this.workers.whySharingFailed = 'the engine refused a shared memory';
    return builds;
  }

  /** Puts idle workers on jobs that can use them, and starts more if that would help. */
  #recruitHelpers(): void {
    const idle = this.workers.idle();
    const ready = idle.filter((worker) => worker.isReady);
    let missing = ready.length - idle.length; // Workers still starting are on their way.

    for (const running of this.#onWorkers()) {
      for (const worker of ready.splice(0, running.hasBegun ? running.freeSlots : 0)) {
        this.#assign(worker, running);
        running.addHelper(worker);
      }
      // On a first call, the helpers start while the owner does.
      missing += running.freeSlots;
    }
    for (; missing > 0 && this.workers.maySpawn; missing--) this.workers.spawn();
  }

  #onReport(worker: PoolWorker, report: Report): void {
    const running = this.#assignments.get(worker);
    if (report.type === 'ready') {
      if (running) this.#begin(running);
      this.dispatch();
    } else if (report.type === 'progress') {
      running?.job.report(report.fraction);
    } else if (report.type === 'unshared') {
      running?.dismissHelpers();
    } else if (running) {
      if (report.failure && !report.failure.code) worker.lose(report.failure.message);
      else if (worker === running.owner) this.#onOwnerDone(running, report);
      else this.#onHelperDone(worker, running);
    }
  }

  #onOwnerDone(running: RunningJob, { outputs, failure, redo }: Outcome): void {
    const { job, owner, build } = running;
    this.#release(owner);
    running.dismissHelpers();
    if (failure?.code) job.fail(new HashlanesError(failure.code, failure.message));
    if (redo) {
      job.spec = { ...job.spec, inputs: redo.inputs };
      try {
        if (redo.why === REDO_ON_CALLER) job.mustRunHere = true;
        else distrust(job.spec.call, job.spec.kernel, build as Build);
      } catch (error) {
        job.fail(error);
      }
    }
    if (redo && !job.hasFailed) {
      this.#requeue(running);
      this.dispatch();
    } else {
      this.#end(job, outputs);
    }
  }

  #onHelperDone(helper: PoolWorker, running: RunningJob): void {
    this.#release(helper);
    running.removeHelper(helper);
    this.dispatch();
  }

  #onLost(worker: PoolWorker, reason: string): void {
    const running = this.#assignments.get(worker);
    this.#release(worker);
    if (running && !running.hasBegun) {
      this.#requeue(running);
    } else if (running && this.running.get(running.job) === running) {
      running.loseWorker(worker, reason);
      if (worker === running.owner) {
        running.dismissHelpers();
        this.#end(running.job);
      }
    }
    this.dispatch();
  }

  #end(job: Job, outputs?: Bytes[]): void {
    this.running.delete(job);
    // The caller's code runs in here, and may call back into the pool.
    job.end(outputs);
    const endedAt = now();
    const { arrivedAt, startedAt = endedAt } = job;
    job.inContext(() =>
      this.#count(job.spec, job.outcome, startedAt - arrivedAt, endedAt - startedAt),
    );
    this.dispatch();
  }
}

let instance: Pool | undefined;

/** The one pool of this thread, made on first use. */
export function pool(): Pool {
  instance ??= new Pool();
  return instance;
}
