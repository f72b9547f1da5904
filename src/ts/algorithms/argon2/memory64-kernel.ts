// Argon2 in a 64-bit memory. That is slower, so only jobs too large for 32 bits use it.
// This is `#memory64-kernel` in Node.
import kernel from '#kdf-kernel/argon2-memory64';

export const memory64Kernel = kernel;

export const loadMemory64Kernel = async () => kernel;
