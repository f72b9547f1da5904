// `#memory64-kernel` in Node. A 64-bit memory is slower, so only jobs too large for 32 bits use one.
import kernel from '#kdf-kernel/argon2-memory64';

export const memory64Kernel = kernel;

export const loadMemory64Kernel = async () => kernel;
