// Argon2's costs: how to compare them, name them and fit them to the device.
import { calibrate } from 'hashlanes';
import { count, memory } from './format.js';

/** The most memory that the page takes unasked. A browser may end a tab that takes gigabytes. */
export const MODEST_MEMORY_KIB = 2 ** 18;

/** What a guess costs an attacker: the memory, times the work of filling it. Lanes change neither. */
export const guessCost = ({ memoryKiB, passes }) => memoryKiB * memoryKiB * passes;

export const areSame = (a, b) =>
  a.memoryKiB === b.memoryKiB && a.passes === b.passes && a.parallelism === b.parallelism;

export const describe = ({ memoryKiB, passes, parallelism }) =>
  `${memory(memoryKiB)}, ${count(passes, 'pass', 'passes')}, ${count(parallelism, 'lane')}`;

export const fitToDevice = (signal) =>
  calibrate({ targetMs: 500, maxMemoryKiB: MODEST_MEMORY_KIB, signal });
