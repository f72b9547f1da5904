// The hashes that other systems ask for, beside SHA-2 and SHA-3.
export { md5 } from './md5.js';
export { ripemd160 } from './ripemd160.js';
export { sha1 } from './sha1.js';
export { sm3 } from './sm3.js';
export { whirlpool } from './whirlpool.js';
