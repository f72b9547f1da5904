import { newChannel } from '#platform';
import { HashlanesError } from '../common/errors.js';
import type { Plan } from '../task/contract.js';
import { buffersOf } from '../task/messages.js';
import type { Build } from '../wasm/kernel.js';
import type { Job } from './job.js';
import type { PoolWorker } from './pool-worker.js';

/** From this size on, a helper touches a fresh memory's pages for its owner. Below, it would come too late. */
const MIN_PAGED_IN_KIB = 32_768;

/** A job and its workers: the owner of its memory, which is thread 0, and helpers that come and go. */
export class RunningJob {
  readonly job: Job;
  readonly owner: PoolWorker;
  plan: Plan;
  /** The most threads that may be on the job. */
  slots: number;
  /** Set once the owner has the job. All threads use it, since builds may keep their data in different orders. */
  build: Build | undefined;
  /** The thread index of each helper. */
  readonly #helpers = new Map<PoolWorker, number>();
  readonly #recalled = new Set<PoolWorker>();
  #needsNoMoreHelp = false;

  constructor(job: Job, owner: PoolWorker, plan: Plan, canShare: boolean) {
    this.job = job;
    this.owner = owner;
    this.plan = plan;
    // Where there is no work to share, a helper can still page in a large, fresh memory.
    const isFresh = plan.memoryKiB >= MIN_PAGED_IN_KIB && plan.memoryKiB > owner.heldKiB;
    this.slots = plan.threads === 1 && canShare && isFresh && owner.canShare ? 2 : plan.threads;
  }

  get hasBegun(): boolean {
    return this.build !== undefined;
  }

  /** How much of the budget is tied up until the job ends. Its owner may hold more than it needs. */
  get committedKiB(): number {
    return this.plan.memoryKiB && Math.max(this.plan.memoryKiB, this.owner.heldKiB);
  }

  /** How many more helpers it could use. */
  get freeSlots(): number {
    return this.#needsNoMoreHelp || this.job.hasFailed ? 0 : this.slots - 1 - this.#helpers.size;
  }

  /** How many threads it has or could use. */
  get wantedThreads(): number {
    return 1 + this.#helpers.size + this.freeSlots;
  }

  /** Sends the job to its owner, which is ready. */
  begin(builds: readonly Build[], canShare: boolean, capacityKiB: number): void {
    const { job, owner } = this;
    const { call, task, inputs } = job.spec;
    const isShared = this.plan.memoryKiB > 0 && (owner.hasSharedMemory ?? canShare);
    if (this.slots > 1 && !(isShared && canShare)) {
      this.plan = job.spec.plan(1);
      this.slots = 1;
    }
    const { parameters, memoryKiB } = this.plan;
    const { slots } = this;
    const command = {
      call,
      task: task.name,
      parameters,
      inputs,
      slots,
      wantsProgress: job.wantsProgress,
    };
    if (!owner.run({ ...command, memoryKiB, capacityKiB, isShared }, builds, buffersOf(inputs)))
      return;
    this.build = builds[0];
    job.stop = () => owner.send({ type: 'stop' });
  }

  addHelper(helper: PoolWorker): void {
    const taken = [...this.#helpers.values()];
    let threadIndex = 1;
    while (taken.includes(threadIndex)) threadIndex++;
    this.#helpers.set(helper, threadIndex);
    this.owner.guests.add(helper);

    const { port1, port2 } = newChannel();
    const isPaging = threadIndex >= this.plan.threads;
    this.owner.send({ type: 'invite', port: port1 }, [port1]);
    helper.send({ type: 'help', port: port2, threadIndex, isPaging }, [port2]);
  }

  /** Asks up to `count` helpers back for other jobs. Returns how many are on their way. */
  recallHelpers(count: number): number {
    for (const helper of this.#helpers.keys()) {
      if (this.#recalled.size >= count) break;
      if (!this.#recalled.has(helper)) helper.send({ type: 'stop' });
      this.#recalled.add(helper);
    }
    return this.#recalled.size;
  }

  /** A helper that leaves without being asked has found that no work remains. */
  removeHelper(helper: PoolWorker): void {
    this.#helpers.delete(helper);
    if (!this.#recalled.delete(helper)) this.#needsNoMoreHelp = true;
  }

  /** For when no invitation will come any more: a helper may still be waiting for one. */
  dismissHelpers(): void {
    this.#needsNoMoreHelp = true;
    for (const helper of this.#helpers.keys()) helper.send({ type: 'stop' });
  }

  /** Fails the job. If it was a helper that died, the owner still wipes the memory and reports. */
  loseWorker(worker: PoolWorker, reason: string): void {
    const message = `${this.job.spec.call}: a worker died during the job (${reason})`;
    this.job.fail(new HashlanesError('WORKER_FAILED', message));

    const deadThread = this.#helpers.get(worker);
    if (deadThread === undefined) return;
    this.removeHelper(worker);
    this.owner.send({ type: 'stop', deadThread });
    // A terminated worker can run on for a while, so its memory must not serve another job.
    this.owner.isRetiring = true;
  }
}
