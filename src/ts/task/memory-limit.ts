// An engine grants more memory than a container has, and the system kills the process when the
// memory is used. So a job that cannot fit must be refused beforehand.
import { memoryInUseKiB, memoryLimitKiB } from '#platform';
import { HashlanesError } from '../common/errors.js';

/** A job below this share of the limit is within the default budget, and needs no measuring. */
const UNMEASURED_SHARE = 0.25;

/** No runtime makes do with less. */
const RUNTIME_KIB = 32_768;

let limitKiB: number | undefined;

let promisedKiB = () => 0;

/** A running job may not have touched its memory yet, so the system does not count it. */
export function trackPromisedMemory(measureKiB: () => number): void {
  promisedKiB = measureKiB;
}

/** The most that one job can take. `reusableKiB` is what other jobs hold, and would give up for it. */
export function roomKiB(reusableKiB: number): number {
  limitKiB ??= memoryLimitKiB();
  if (limitKiB === Infinity) return Infinity;
  const usedKiB = Math.max(memoryInUseKiB(), RUNTIME_KIB + promisedKiB());
  const freeKiB = limitKiB - Math.max(usedKiB - reusableKiB, RUNTIME_KIB);
  return Math.floor(Math.max(freeKiB, UNMEASURED_SHARE * limitKiB));
}

export function checkFits(call: string, memoryKiB: number, reusableKiB: () => number): void {
  limitKiB ??= memoryLimitKiB();
  if (memoryKiB <= UNMEASURED_SHARE * limitKiB) return;
  const room = roomKiB(reusableKiB());
  if (memoryKiB <= room) return;
  throw new HashlanesError(
    'OUT_OF_MEMORY',
    `${call}: it needs ${memoryKiB} KiB, but the container or machine has ${Math.floor(limitKiB)} KiB, of which ${room} are left`,
  );
}
