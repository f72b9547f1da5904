// Each of these runs in a fresh process or page, and gives JSON.
export * from './argon2.js';
export * from './builds.js';
export * from './derivation.js';
export * from './files.js';
export * from './hashes.js';
export * from './limits.js';
export * from './pool.js';
