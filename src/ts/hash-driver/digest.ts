// A whole hash in one go.
import { type Bytes, type Message, withBytes } from '../common/bytes.js';
import { openSession } from './call-session.js';
import type { Config, HashSpec } from './facts.js';
import { MIN_NATIVE_BYTES, startNative } from './platform-hash.js';

function digestNatively(spec: HashSpec, pieces: readonly Message[]): Bytes | undefined {
  const native = startNative(spec);
  if (!native) return undefined;
  for (const piece of pieces) withBytes(spec.name, 'input', piece, native.update);
  return native.digest();
}

function digestInKernel(spec: HashSpec, config: Config, pieces: readonly Message[]): Bytes {
  const session = openSession(spec, config, true);
  try {
    session.init();
    for (const piece of pieces) session.feedMessage(piece);
    session.finish();
    return session.squeeze(config.outputLength);
  } finally {
    session.close();
  }
}

export const suitsNative = (spec: HashSpec, pieces: readonly Message[]) =>
  spec.nativeName !== undefined && pieces.some(({ length }) => length >= MIN_NATIVE_BYTES);

/** The digest of the pieces together. */
export function digestOf(spec: HashSpec, config: Config, ...pieces: readonly Message[]): Bytes {
  return (
    (suitsNative(spec, pieces) && digestNatively(spec, pieces)) ||
    digestInKernel(spec, config, pieces)
  );
}
