// For this project's tests and benchmark, which load it by its path. The package does not export it.
import argon2Kernel from '#kdf-kernel/argon2';
import { workersStarted } from './pool/manage.js';
import { pool } from './pool/pool.js';
import { changeConditions, chooseBuild, kernelsInUse } from './wasm/choose-build.js';

export { aes256Keystream } from './algorithms/aes-keystream.js';
export { planArgon2 } from './algorithms/argon2/plan.js';
export { bcryptJob } from './algorithms/bcrypt.js';
export { md5CryptJob, phpassJob, shaCryptJob } from './algorithms/crypt.js';
export { scryptJob } from './algorithms/scrypt.js';
export { submitForKey } from './pool/api.js';
export { executeHere } from './task/local.js';
export { runSync } from './task/run-sync.js';
export { argon2Kernel, chooseBuild };

/**
 * Makes each kernel that has such a build use it. The name is a build's, such as `simd`, or with its
 * kernel's, such as `argon2-memory64.simd`. Without a name, the choice is free again.
 */
export function forceBuild(name?: string): void {
  changeConditions({ forced: name && (name.includes('.') ? name : `.${name}`) });
}

/** The names of the builds that were chosen and compiled since the last `forceBuild`. */
export function buildsInUse(): string[] {
  return [...kernelsInUse].flatMap(({ chosen }) => (chosen?.module ? [chosen.name] : []));
}

/** Without a worker that is ready, a quick job would run on the calling thread in every mode. */
export async function readyAWorker(): Promise<void> {
  const { workers } = pool();
  if (workers.all.size === 0 && workers.maySpawn) workers.spawn();
  await workersStarted();
}
