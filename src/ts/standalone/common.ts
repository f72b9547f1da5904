// What both standalone files have: the pool's calls and the encodings.
export {
  configure,
  fromBase64,
  fromHex,
  HashlanesError,
  runtimeInfo,
  shutdown,
  timingSafeEqual,
  toBase64,
  toHex,
} from '../index.js';
