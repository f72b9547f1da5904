import crc32Kernel from '#hash-kernel/crc32';
import crc32cKernel from '#hash-kernel/crc32c';
import crc64nvmeKernel from '#hash-kernel/crc64nvme';
import { refuseExtra } from '../common/arguments.js';
import { type Bytes, EMPTY, withBytes } from '../common/bytes.js';
import { typeName, wrongType } from '../common/errors.js';
import { readInteger } from '../common/options.js';
import { openSession } from '../hash-driver/call-session.js';
import { configOf } from '../hash-driver/checked-options.js';
import type { HashKernel, HashSpec } from '../hash-driver/facts.js';
import type { OperateExports } from '../hash-driver/session.js';
import { defineHash, specOf } from '../hashers/define-hash.js';
import type { Hash } from '../hashers/types.js';

/** A cyclic redundancy check: a hash whose digests of adjacent parts can be combined. */
export interface Crc extends Hash {
  /**
   * The CRC of two adjacent parts, from the digest of each and the second's length in bytes. Neither
   * part is read again, so parts may be checksummed in any order or on different machines.
   */
  combine(
    first: ArrayBufferLike | ArrayBufferView,
    second: ArrayBufferLike | ArrayBufferView,
    secondLength: number,
  ): Bytes;
}

/** Refuses text, which other calls take as UTF-8. Here it could only be an encoded digest. */
function readDigest(call: string, name: string, value: unknown, length: number): Uint8Array {
  if (typeof value === 'string')
    throw new TypeError(
      `${call}: ${name} must be a digest as bytes, got text; decode it with fromHex or fromBase64`,
    );
  if (!ArrayBuffer.isView(value) && !typeName(value).endsWith('ArrayBuffer'))
    throw wrongType(call, name, 'a digest as bytes', value);
  return withBytes(call, name, value, (bytes) => bytes, [length, length]);
}

function combineInKernel(
  spec: HashSpec,
  first: Uint8Array,
  second: Uint8Array,
  secondLength: number,
): Bytes {
  const size = spec.outputLength;
  const dataLength = 2 * size + Float64Array.BYTES_PER_ELEMENT;
  const session = openSession(spec, configOf(spec, size, []), false);
  try {
    const { kernel, bytes, config, window } = session.lend<OperateExports>(dataLength);
    bytes.set(first, window);
    bytes.set(second, window + size);
    new DataView(bytes.buffer).setFloat64(window + 2 * size, secondLength, true);
    kernel.hash_operate(config, 0, 0, window, dataLength);
    return bytes.slice(window, window + size);
  } finally {
    session.close();
  }
}

function defineCrc(name: string, size: number, kernel: HashKernel): Crc {
  function combine(first: unknown, second: unknown, secondLength: unknown, extra?: unknown): Bytes {
    const call = `${name}.combine`;
    refuseExtra(call, extra);
    return combineInKernel(
      specOf(call, crc),
      readDigest(call, 'first', first, size),
      readDigest(call, 'second', second, size),
      readInteger(call, 'secondLength', secondLength, [0, Number.MAX_SAFE_INTEGER]),
    );
  }

  const crc: Crc = defineHash(
    {
      name,
      kernel,
      table: () => EMPTY, // The kernel computes its tables from nothing.
      isChecksum: true,
      outputLength: size,
      blockLength: 1,
      stateLength: size,
      stride: 256,
    },
    { combine },
  );
  return crc;
}

/**
 * CRC-32, as in ZIP, gzip and PNG: 4 bytes, big-endian, as tools print it. ZIP and gzip store them
 * in reverse. A checksum finds accidents, and stops no attacker.
 */
export const crc32 = /* @__PURE__ */ defineCrc('crc32', 4, crc32Kernel);

/**
 * CRC-32C (Castagnoli), as in iSCSI, S3 and Google Cloud Storage: 4 bytes, big-endian. A checksum
 * finds accidents, and stops no attacker.
 */
export const crc32c = /* @__PURE__ */ defineCrc('crc32c', 4, crc32cKernel);

/**
 * CRC-64/NVME, as in NVMe and S3: 8 bytes, big-endian. It is not the CRC-64 of xz. A checksum finds
 * accidents, and stops no attacker.
 */
export const crc64nvme = /* @__PURE__ */ defineCrc('crc64nvme', 8, crc64nvmeKernel);
