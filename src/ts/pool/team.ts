import { newChannel } from '#platform';
import { HashlanesError } from '../common/errors.js';
import type { Job } from './job.js';
import type { Modules } from './messages.js';
import type { PoolWorker } from './pool-worker.js';

/** The workers on one job: the owner of its memory, in seat 0, and helpers that come and go. */
export class Team {
  readonly job: Job;
  readonly owner: PoolWorker;
  /** Zero until the owner is ready and has the job. */
  private seats = 0;
  private readonly helpers = new Map<PoolWorker, number>();
  private readonly recalled = new Set<PoolWorker>();
  private needsNoMoreHelp = false;

  constructor(job: Job, owner: PoolWorker) {
    this.job = job;
    this.owner = owner;
  }

  get hasBegun(): boolean {
    return this.seats > 0;
  }

  get freeSeats(): number {
    if (this.needsNoMoreHelp || this.job.hasFailed || !this.hasBegun) return 0;
    return this.seats - 1 - this.helpers.size;
  }

  /** Helpers can be recalled, and optional work is short. */
  get passingWorkers(): number {
    return this.helpers.size + (this.job.order.isOptional ? 1 : 0);
  }

  begin(modules: Modules, seats: number): void {
    const { call, task, parameters, inputs, memoryKiB } = this.job.order;
    const { kernels } = this.owner;
    const module = modules.shared ?? modules.plain;
    const isNew = !kernels.includes(module);
    if (isNew) kernels.push(module);
    const isSent = this.owner.send(
      {
        type: 'run',
        call,
        task: task.name,
        kernel: kernels.indexOf(module),
        modules: isNew ? modules : undefined,
        parameters,
        inputs,
        memoryKiB,
        seats,
        wantsProgress: this.job.wantsProgress,
      },
      // Transferred, so that no copy of a password is left behind.
      inputs.filter((input) => input.length > 0).map((input) => input.buffer),
    );
    if (!isSent) return;
    this.seats = seats;
    this.job.stop = () => this.owner.send({ type: 'stop' });
  }

  addHelper(helper: PoolWorker): void {
    const taken = [...this.helpers.values()];
    let seat = 1;
    while (taken.includes(seat)) seat++;
    this.helpers.set(helper, seat);
    this.owner.guests.add(helper);

    const { port1, port2 } = newChannel();
    this.owner.send({ type: 'invite', port: port1 }, [port1]);
    helper.send({ type: 'help', port: port2, seat }, [port2]);
  }

  /** Asks up to `count` helpers back for other jobs. Returns how many are on their way. */
  recallHelpers(count: number): number {
    for (const helper of this.helpers.keys()) {
      if (this.recalled.size >= count) break;
      if (!this.recalled.has(helper)) helper.send({ type: 'stop' });
      this.recalled.add(helper);
    }
    return this.recalled.size;
  }

  /** A helper that leaves without being asked has found that no work remains. */
  removeHelper(helper: PoolWorker): void {
    this.helpers.delete(helper);
    if (!this.recalled.delete(helper)) this.needsNoMoreHelp = true;
  }

  /** For when the owner is done or dead: a helper may still be waiting for its invitation. */
  dismissHelpers(): void {
    for (const helper of this.helpers.keys()) helper.send({ type: 'stop' });
  }

  /** Fails the job. If it was a helper that died, the owner still wipes the memory and reports. */
  loseMember(worker: PoolWorker, reason: string): void {
    const message = `${this.job.order.call}: a worker died during the job (${reason})`;
    this.job.fail(new HashlanesError('WORKER_FAILED', message));

    const deadSeat = this.helpers.get(worker);
    if (deadSeat === undefined) return;
    this.removeHelper(worker);
    this.owner.send({ type: 'stop', deadSeat });
    // A terminated worker can run on for a while, so its memory must not serve another job.
    this.owner.isRetiring = true;
  }
}
