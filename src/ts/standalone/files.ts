// `dist/standalone/files.js`, for an upload page without a bundler.
export {
  blake3,
  crc32,
  crc32c,
  hashFile,
  hashFiles,
  hashParts,
  hashStream,
  hashTransform,
  md5,
  sha1,
  sha256,
  updateStream,
} from '../index.js';
export * from './common.js';
