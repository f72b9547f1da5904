// When and where a job may start. These are pure functions of plain data, and the pool acts on them.
import type { Plan } from '../task/contract.js';

/** The budget, and how much of it the running jobs have tied up until they end. */
export interface Budget {
  readonly budgetKiB: number;
  readonly committedKiB: number;
}

/** Whether a job may run beside those that are running. One that is larger than the budget runs alone. */
export function fitsBudget(memoryKiB: number, { budgetKiB, committedKiB }: Budget): boolean {
  return committedKiB === 0 || committedKiB + memoryKiB <= budgetKiB;
}

/** The plan with the most threads that takes no more than `roomKiB`, or no more than one thread would. */
export function planWithMostThreads(
  plan: (maxThreads: number) => Plan,
  maxThreads: number,
  roomKiB: number,
): Plan {
  const limitKiB = Math.max(roomKiB, plan(1).memoryKiB);
  let best = plan(maxThreads);
  while (best.memoryKiB > limitKiB) best = plan(best.threads - 1);
  return best;
}

/**
 * How many of the first jobs in the queue do not count as waiting, because there is a free thread and
 * enough memory for each. They are held up only while a worker starts, ends or leaves another job.
 */
export function countStartable(
  sizesKiB: readonly number[],
  freeThreads: number,
  budget: Budget,
): number {
  let { committedKiB } = budget;
  let count = 0;
  for (const memoryKiB of sizesKiB) {
    if (count >= freeThreads || !fitsBudget(memoryKiB, { ...budget, committedKiB })) break;
    committedKiB += memoryKiB;
    count++;
  }
  return count;
}

export interface WorkerState {
  readonly isIdle: boolean;
  readonly isReady: boolean;
  /** The size of the memory that it keeps between jobs. Only ending the worker frees it. */
  readonly heldKiB: number;
  /** The largest job that this memory can serve. */
  readonly capacityKiB: number;
}

export interface PoolState<Worker> extends Budget {
  readonly workers: readonly Worker[];
  readonly maySpawn: boolean;
  /** The memory of workers that have been told to end, until it is really free. */
  readonly endingKiB: number;
}

export type Placement<Worker> =
  | { readonly action: 'assign' | 'end'; readonly worker: Worker }
  | { readonly action: 'spawn' | 'wait for memory' | 'wait for a worker' };

/**
 * What to do next so that a job can start: give it the idle worker whose memory fits it best, or
 * first end one whose memory is in the way. All memory that workers hold counts against the budget.
 */
export function place<Worker extends WorkerState>(
  memoryKiB: number,
  pool: PoolState<Worker>,
): Placement<Worker> {
  const { workers, maySpawn, endingKiB, budgetKiB } = pool;
  const needsMemory = memoryKiB > 0;
  if (needsMemory && !fitsBudget(memoryKiB, pool)) return { action: 'wait for memory' };

  const growth = (worker?: Worker) => Math.max(0, memoryKiB - (worker?.heldKiB ?? 0));
  const idle = workers
    .filter(({ isIdle }) => isIdle)
    .sort((a, b) => +b.isReady - +a.isReady || growth(a) - growth(b) || a.heldKiB - b.heldKiB);
  const best = idle.find(({ capacityKiB }) => capacityKiB >= memoryKiB);

  const limitKiB = needsMemory ? Math.max(budgetKiB, memoryKiB) : Infinity;
  const totalKiB = workers.reduce((sum, { heldKiB }) => sum + heldKiB, growth(best));
  if (totalKiB > limitKiB || !(best || maySpawn)) {
    const worker = idle.findLast((one) => one.heldKiB > (one === best ? memoryKiB : 0));
    return worker ? { action: 'end', worker } : { action: 'wait for a worker' };
  }
  if (growth(best) > 0 && totalKiB + endingKiB > limitKiB) return { action: 'wait for memory' };
  return best ? { action: 'assign', worker: best } : { action: 'spawn' };
}
