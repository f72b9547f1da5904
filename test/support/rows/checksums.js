import fc from 'fast-check';
import * as hashWasm from 'hash-wasm';

/** hash-wasm takes a seed only when it makes a hasher, so test/hashes/checksums.test.js has those. */
async function checksum(pendingHasher, more) {
  const hasher = await pendingHasher;
  const hash = (message) => hasher.init().update(message).digest('binary');
  return {
    isChecksum: true,
    stride: 256,
    oracles: [{ library: 'hash-wasm', takes: [], hash }],
    ...more,
  };
}

const crc = { usesTables: ['simd', 'scalar'] };
const seeded = (bits) => ({ options: { seed: fc.bigInt(0n, 2n ** bits - 1n) } });
const xxh3 = { ...seeded(64n), stride: 1024 };

export default {
  crc32: await checksum(hashWasm.createCRC32(), crc),
  crc32c: await checksum(hashWasm.createCRC32(0x82f63b78), crc),
  crc64nvme: await checksum(hashWasm.createCRC64('9a6c9329ac4bc9b5'), crc),
  adler32: await checksum(hashWasm.createAdler32()),
  xxh32: await checksum(hashWasm.createXXHash32(), seeded(32n)),
  xxh64: await checksum(hashWasm.createXXHash64(), seeded(64n)),
  xxh3_64: await checksum(hashWasm.createXXHash3(), xxh3),
  xxh3_128: await checksum(hashWasm.createXXHash128(), xxh3),
};
