// The hashes on offer. Of those with one length, the more usual comes first.
import {
  blake2b,
  blake2s,
  blake3,
  blake256,
  crc32,
  crc32c,
  groestl256,
  keccak256,
  kt128,
  lsh256,
  md5,
  sha1,
  sha3_256,
  sha3_512,
  sha224,
  sha256,
  sha384,
  sha512,
  skein512,
  xxh3_64,
  xxh64,
} from 'hashlanes';

export const EVERYDAY_HASHES = {
  'SHA-256': sha256,
  BLAKE3: blake3,
  'SHA-512': sha512,
  'SHA-1': sha1,
  MD5: md5,
  'CRC-32': crc32,
};

export const OTHER_HASHES = {
  'SHA-224': sha224,
  'SHA-384': sha384,
  BLAKE2b: blake2b,
  BLAKE2s: blake2s,
  'SHA3-256': sha3_256,
  'SHA3-512': sha3_512,
  'Keccak-256': keccak256,
  KT128: kt128,
  'CRC-32C': crc32c,
  XXH64: xxh64,
  XXH3: xxh3_64,
  'LSH-256': lsh256,
  'BLAKE-256': blake256,
  'Grøstl-256': groestl256,
  'Skein-512': skein512,
};

export const HASHES = { ...EVERYDAY_HASHES, ...OTHER_HASHES };

/** The names of the hashes whose digests are as long as this one. */
export const hashesThatFit = (hex) =>
  Object.keys(HASHES).filter((name) => 2 * HASHES[name].outputLength === hex.length);

/** Whether two files with one digest can be made on purpose. That is so of all up to SHA-1's length. */
export const isForgeable = (name) => HASHES[name].outputLength <= sha1.outputLength;
