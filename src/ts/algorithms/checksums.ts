// Checksums: they find accidents, and stop no attacker.
export * from './adler32.js';
export * from './crc.js';
export * from './xxhash.js';
