import {
  blake2b,
  blake2s,
  blake256,
  groestl256,
  kt128,
  lsh256,
  sha3_256,
  sha256,
  skein512,
} from 'hashlanes';

export const HASHES = {
  KT128: kt128,
  'SHA-256': sha256,
  'SHA3-256': sha3_256,
  BLAKE2b: blake2b,
  BLAKE2s: blake2s,
  'LSH-256': lsh256,
  'BLAKE-256': blake256,
  'Grøstl-256': groestl256,
  'Skein-512': skein512,
};
