// How much this process may take. Beyond most of these limits it is killed, and no code can catch
// that, so they must be known beforehand.

import { deno } from '../engine.js';
import type { Hardware } from '../types.js';
import { fs, os } from './modules.js';

/** A worker reserves about 600 MiB, for code, its heap and the allocator. The rest is for its job. */
const BYTES_PER_WORKER = 2 ** 30;

/** One for the hashes, and one for key derivation. */
const MEMORIES_PER_THREAD = 2;

/** Without the permission, Deno would stop the program to ask its user. */
function mayUse(permission: object): boolean {
  return (deno()?.permissions.querySync(permission).state ?? 'granted') === 'granted';
}

export function memoryLimitKiB(): number {
  if (!mayUse({ name: 'sys', kind: 'systemMemoryInfo' })) return Infinity;
  // Without a container limit, `constrainedMemory` is 0, undefined or about 2^64.
  return Math.min(os().totalmem(), process.constrainedMemory?.() || Infinity) / 1024;
}

export const memoryInUseKiB = () => process.memoryUsage.rss() / 1024;

export function hardware(): Hardware {
  const limitKiB = memoryLimitKiB();
  return {
    cores: os().availableParallelism(),
    memoryKiB: limitKiB < Infinity ? limitKiB : 2 ** 21,
  };
}

/** NaN for "unlimited". */
function numberAfter(label: string, file: string): number {
  return Number(new RegExp(`^${label}\\s+(\\d+)`, 'm').exec(fs.readFileSync(file, 'latin1'))?.[1]);
}

/** What is left under a limit of `ulimit`. `used` is its counterpart in the process's status. */
function bytesLeft(limit: string, used: string): number {
  const most = numberAfter(limit, '/proc/self/limits');
  return Number.isNaN(most) ? Infinity : most - 1024 * numberAfter(used, '/proc/self/status');
}

const addressSpaceLeft = () => bytesLeft('Max address space', 'VmSize:');

/** Each memory reserves 8 to 10 GiB, unless V8 checks bounds in code. Only making one shows which. */
function addressSpacePerMemory(): number {
  const memories = [];
  const add = () => memories.push(new WebAssembly.Memory({ initial: 1, maximum: 1 }));
  try {
    add(); // To make room for the first, the engine may free others.
    const before = addressSpaceLeft();
    add();
    return Math.max(0, before - addressSpaceLeft());
  } catch {
    return Infinity;
  }
}

function workersInAddressSpace(): number {
  const left = addressSpaceLeft();
  if (left === Infinity) return Infinity;
  const memories = MEMORIES_PER_THREAD * addressSpacePerMemory();
  return (left - memories) / (BYTES_PER_WORKER + memories) || 0;
}

/** How many workers fit beside this thread, under `ulimit -v` and `ulimit -d`. */
export function workersThatFit(): number {
  if (!mayUse({ name: 'read' })) return Infinity;
  try {
    const byData = bytesLeft('Max data size', 'VmData:') / BYTES_PER_WORKER;
    return Math.max(0, Math.floor(Math.min(byData, workersInAddressSpace())));
  } catch {
    return Infinity; // The system is not Linux, or reading is not permitted.
  }
}
