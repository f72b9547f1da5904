import { SCALAR_ONLY, wordBits } from '../kernel-flags.js';

// They need little stack, and wiping it is part of every short call.
const kernel = (source, ...flags) => ({ sources: [source], flags, stackBytes: 512 });
const crc = (name, bits) => ({
  ...kernel('crc/crc.c', `-D${name}`, ...wordBits(bits)),
  constantBytes: 20_480,
});

export default {
  crc32: crc('CRC32', 32),
  crc32c: crc('CRC32C', 32),
  crc64nvme: crc('CRC64NVME', 64),
  adler32: kernel('adler32/adler32.c'),
  xxh32: kernel('xxhash/xxh32.c', ...wordBits(32)),
  xxh64: { ...kernel('xxhash/xxh64.c', ...wordBits(64)), builds: SCALAR_ONLY },
  xxh3_64: kernel('xxhash/xxh3_64.c'),
  xxh3_128: kernel('xxhash/xxh3_128.c'),
};
