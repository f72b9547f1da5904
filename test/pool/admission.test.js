// The pool's decisions, as tables. These import the source, since the functions are pure.
import { expect, test } from 'vitest';
import { Queue } from '../../src/ts/common/queue.ts';
import {
  countStartable,
  fitsBudget,
  place,
  planWithMostThreads,
} from '../../src/ts/pool/admission.ts';

test.each([
  [60, 40, true],
  [61, 40, false],
  [500, 0, true],
  [1, 500, false],
])('a job of %i beside %i fits a budget of 100: %s', (memoryKiB, committedKiB, fits) => {
  expect(fitsBudget(memoryKiB, { budgetKiB: 100, committedKiB })).toBe(fits);
});

const perThread = (max) => ({ threads: Math.min(max, 4), memoryKiB: 30 * Math.min(max, 4) });
const fixed = (max) => ({ threads: Math.min(max, 4), memoryKiB: 200 });

test.each([
  ['takes all the threads that it can use', perThread, 8, 1000, 4],
  ['takes no more than there are', perThread, 2, 1000, 2],
  ['gives up threads to fit', perThread, 8, 89, 2],
  ['keeps one thread with no room at all', perThread, 8, 0, 1],
  ['keeps threads that cost no memory', fixed, 8, 0, 4],
])('a plan %s', (_, plan, maxThreads, roomKiB, threads) => {
  expect(planWithMostThreads(plan, maxThreads, roomKiB).threads).toBe(threads);
});

test.each([
  ['a job on an idle pool', [500], 1, 0, 1],
  ['no more than there are threads', [1, 1, 1], 2, 0, 2],
  ['none without a thread', [1], 0, 0, 0],
  ['those that fit together', [40, 40, 40], 8, 10, 2],
  ['none behind one that does not fit', [95, 1], 8, 10, 0],
])('what can start is %s', (_, sizes, freeThreads, committedKiB, count) => {
  expect(countStartable(sizes, freeThreads, { budgetKiB: 100, committedKiB })).toBe(count);
});

const idle = (heldKiB, more) => ({
  isIdle: true,
  isReady: true,
  heldKiB,
  capacityKiB: 100,
  ...more,
});
const busy = (heldKiB) => idle(heldKiB, { isIdle: false });

test.each([
  ['an empty pool starts a worker', 10, [], {}, 'spawn'],
  ['the tightest memory that fits is taken', 10, [idle(5), idle(40), idle(20)], {}, 'assign 2'],
  ['or else the one that must grow least', 30, [idle(5), idle(20)], {}, 'assign 1'],
  [
    'a ready worker comes before a starting one',
    10,
    [idle(0, { isReady: false }), idle(50)],
    {},
    'assign 1',
  ],
  ['a job waits for the budget', 50, [busy(60), idle(0)], { committedKiB: 60 }, 'wait for memory'],
  [
    'a job waits for a worker',
    10,
    [busy(10)],
    { committedKiB: 10, maySpawn: false },
    'wait for a worker',
  ],
  ['idle memory makes way', 70, [idle(50), idle(40)], {}, 'end 1'],
  ['memory beyond the budget goes before the next job', 10, [idle(500)], {}, 'end 0'],
  ['but serves another job that large', 500, [idle(500, { capacityKiB: 500 })], {}, 'assign 0'],
  ['a memory that cannot grow enough goes', 200, [idle(50)], {}, 'end 0'],
  [
    "a helper's memory is waited for",
    60,
    [busy(10), busy(50), idle(0)],
    { committedKiB: 10 },
    'wait for a worker',
  ],
  ['so is memory that is not yet free', 60, [], { endingKiB: 50 }, 'wait for memory'],
  ['unless the job needs none that is new', 60, [idle(60)], { endingKiB: 50 }, 'assign 0'],
  [
    'a job without memory passes the budget',
    0,
    [busy(500), idle(0)],
    { committedKiB: 500 },
    'assign 1',
  ],
])('%s', (_, memoryKiB, workers, more, expected) => {
  const pool = { budgetKiB: 100, committedKiB: 0, endingKiB: 0, maySpawn: true, workers, ...more };
  const { action, worker } = place(memoryKiB, pool);
  expect(worker ? `${action} ${workers.indexOf(worker)}` : action).toBe(expected);
});

test('a queue keeps its order as items leave and come back', () => {
  const queue = new Queue();
  const leave = [1, 2, 3, 4].map((item) => queue.add(item));
  for (const i of [0, 1, 3]) leave[i]();
  for (const item of [2, 1]) queue.add(item, (other) => item < other);
  queue.add(5);
  expect([queue.size, queue.first, queue.peek(9), queue.peek(2)]).toEqual([
    4,
    1,
    [1, 2, 3, 5],
    [1, 2],
  ]);
});
