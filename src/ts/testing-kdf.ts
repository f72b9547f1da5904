// For this project's tests: the jobs that derive keys, most of which have no public call of their own.
export { aes256Keystream } from './algorithms/aes-keystream.js';
export { planArgon2 } from './algorithms/argon2/plan.js';
export { bcryptJob } from './algorithms/bcrypt.js';
export { md5CryptJob, phpassJob, shaCryptJob } from './algorithms/crypt.js';
export { scryptJob } from './algorithms/scrypt.js';
export { submitForKey } from './pool/api.js';
export { executeHere } from './task/local.js';
export { runSync } from './task/run-sync.js';
