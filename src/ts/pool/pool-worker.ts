import { unpack } from '#packing';
import { beforeStartingWorker, connect, inSharedContext, startTimer } from '#platform';
import { messageOf } from '../common/errors.js';
import type { Connection, WorkerLike } from '../platform/types.js';
import type { Command, Report, RunCommand, TaggedReport } from '../task/messages.js';
import type { Build } from '../wasm/kernel.js';

const START_TIMEOUT_MS = 5000;

/** A longer delay overflows, and the timer fires at once. */
export const MAX_TIMER_MS = 0x7fff_ffff;

interface WorkerListener {
  onReport(worker: PoolWorker, report: Report): void;
  /** The worker has been terminated. `isReady` tells whether it had started. */
  onLost(worker: PoolWorker, reason: string): void;
  onIdleTimeout(worker: PoolWorker): void;
}

/** The pool's end of one worker: its start, its idle time and its end. */
export class PoolWorker {
  isReady = false;
  /** Takes no more work, and is terminated as soon as it has none. */
  isRetiring = false;
  /** Whether the worker owns a job, or helps with one. */
  isBusy = false;
  /** The memory of the job that it has been given. */
  promisedKiB = 0;
  /** The largest job that its memory can serve. */
  capacityKiB = Infinity;
  /** Undefined until it has a memory. */
  hasSharedMemory: boolean | undefined;
  /** Workers that have seen that memory, and so may keep it allocated. */
  readonly guests = new Set<PoolWorker>();
  /** Resolves when it is ready or terminated. */
  readonly started: Promise<void>;
  readonly exited: Promise<void>;

  /** The size of the memory that it keeps between jobs. */
  #allocatedKiB = 0;
  /** The names of the builds that it has been sent. */
  readonly #sent = new Set<string>();
  #connection: Connection | undefined;
  readonly #listener: WorkerListener;
  #isTerminated = false;
  #isResting = false;
  #holdsProcess = true;
  #markStarted!: () => void;
  #markExited!: () => void;
  #cancelTimer: (() => void) | undefined;

  constructor(createWorker: () => WorkerLike, listener: WorkerListener) {
    this.#listener = listener;
    this.started = new Promise((resolve) => {
      this.#markStarted = resolve;
    });
    this.exited = new Promise((resolve) => {
      this.#markExited = resolve;
    });
    this.#start(createWorker).catch((error) => this.lose(messageOf(error)));
  }

  get heldKiB(): number {
    return Math.max(this.#allocatedKiB, this.promisedKiB);
  }

  get isIdle(): boolean {
    return !this.isBusy && !this.isRetiring;
  }

  /** Whether helpers could join it. */
  get canShare(): boolean {
    return this.hasSharedMemory !== false;
  }

  async #start(createWorker: () => WorkerLike): Promise<void> {
    await beforeStartingWorker();
    if (this.#isTerminated) return;
    const worker = createWorker();
    if (typeof worker?.postMessage !== 'function' || typeof worker.terminate !== 'function') {
      throw new TypeError('createWorker did not return a Worker');
    }
    this.#connection = connect(worker, {
      onMessage: (report) => this.#receive(report as TaggedReport | undefined),
      onFailure: (reason) => this.lose(reason),
    });
    if (this.#isTerminated) {
      await this.#connection.terminate(); // `createWorker` itself called `shutdown`.
      return;
    }
    this.#connection.keepAlive(this.#holdsProcess);
    // In two steps: if this thread was blocked meanwhile, `ready` is queued behind the first.
    this.#setTimer(START_TIMEOUT_MS, () =>
      this.#setTimer(250, () => this.lose(`it did not start within ${START_TIMEOUT_MS} ms`)),
    );
  }

  /** Sends a job, with its modules unless the worker has them. Tells whether it went out. */
  run(
    job: Omit<RunCommand, 'type' | 'builds'>,
    builds: readonly Build[],
    transfer: readonly object[],
  ): boolean {
    const nameOf = (build: Build) => `${build.name} ${job.isShared}`;
    const unlessSent = (build: Build) => {
      const [name, plain] = [nameOf(build), build.module as WebAssembly.Module];
      const modules = { plain, shared: job.isShared ? build.sharedModule : undefined };
      return { name, modules: this.#sent.has(name) ? undefined : modules };
    };
    let command: RunCommand = { ...job, type: 'run', builds: builds.map(unlessSent) };
    for (const build of builds) this.#sent.add(nameOf(build));
    try {
      this.#connection?.post(command, transfer);
    } catch {
      // Some engines cannot post a module. Then the worker compiles for itself, and works alone.
      const asBytes = (build: Build) => ({
        name: nameOf(build),
        modules: { plain: unpack(build.code as string) },
      });
      command = { ...command, builds: builds.map(asBytes), isShared: false, slots: 1 };
      if (!this.send(command, transfer)) return false;
      this.#listener.onReport(this, {
        type: 'unshared',
        why: 'a module cannot be posted to a worker',
      });
    }
    if (job.memoryKiB > 0) this.hasSharedMemory = command.isShared;
    this.#allocatedKiB = Math.max(this.#allocatedKiB, job.memoryKiB);
    return true;
  }

  /** Tells whether the command went out. If not, the worker is lost as if it had never started. */
  send(command: Command, transfer?: readonly object[]): boolean {
    if (this.#isTerminated) return false;
    try {
      this.#connection?.post(command, transfer);
      return true;
    } catch (error) {
      this.isReady = false;
      Promise.resolve().then(() => this.lose(messageOf(error)));
      return false;
    }
  }

  /** Holds the process open, so that it does not exit before the result. */
  wake(): void {
    this.#holdProcess(true);
    if (this.#isResting) this.#cancelTimer?.();
    this.#isResting = false;
  }

  /** Lets the process exit, even while the worker starts. Once it is ready, its idle time counts. */
  rest(timeoutMs: number): void {
    this.#holdProcess(false);
    if (this.#isResting || !this.isReady) return;
    this.#isResting = true;
    if (timeoutMs <= MAX_TIMER_MS)
      this.#setTimer(timeoutMs, () => this.#listener.onIdleTimeout(this));
  }

  terminate(): void {
    if (this.#isTerminated) return;
    this.#isTerminated = true;
    this.wake();
    this.#cancelTimer?.();
    this.#markStarted();
    Promise.resolve(this.#connection?.terminate()).then(this.#markExited, this.#markExited);
  }

  lose(reason: string): void {
    if (this.#isTerminated) return;
    this.terminate();
    this.#listener.onLost(this, reason);
  }

  #receive(report: TaggedReport | undefined): void {
    if (this.#isTerminated || report?.hashlanes === undefined) return;
    if (report.hashlanes !== WORKER_VERSION) {
      this.lose('its copy of hashlanes/worker is from another release');
      return;
    }
    if (report.type === 'ready') {
      this.isReady = true;
      this.#cancelTimer?.();
      this.#markStarted();
    } else if (report.type === 'unshared') {
      if (report.hasPlainMemory) this.hasSharedMemory = false;
    } else if (report.type === 'done' && this.#allocatedKiB > 0) {
      // After a failure, what memory it holds is not known. Only ending a worker surely frees one.
      this.capacityKiB = report.failure ? 0 : (report.capacityKiB ?? this.capacityKiB);
      if (this.capacityKiB === 0) this.isRetiring = true;
    }
    this.#listener.onReport(this, report);
  }

  #holdProcess(on: boolean): void {
    if (on !== this.#holdsProcess) this.#connection?.keepAlive(on);
    this.#holdsProcess = on;
  }

  #setTimer(ms: number, callback: () => void): void {
    this.#cancelTimer = inSharedContext(() => startTimer(ms, callback));
  }
}
