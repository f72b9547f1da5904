// A whole hash in one go.
import { type Bytes, type Message, withBytes } from '../common/bytes.js';
import { openSession } from './call-session.js';
import type { Config, HashSpec } from './facts.js';
import { MIN_PLATFORM_BYTES, startOnPlatform } from './platform-hash.js';

function digestOnPlatform(spec: HashSpec, pieces: readonly Message[]): Bytes | undefined {
  const onPlatform = startOnPlatform(spec);
  if (!onPlatform) return undefined;
  for (const piece of pieces) withBytes(spec.name, 'input', piece, onPlatform.update);
  return onPlatform.digest();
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

export const suitsPlatform = (spec: HashSpec, pieces: readonly Message[]) =>
  spec.platformName !== undefined && pieces.some(({ length }) => length >= MIN_PLATFORM_BYTES);

/** The digest of the pieces together. */
export function digestOf(spec: HashSpec, config: Config, ...pieces: readonly Message[]): Bytes {
  return (
    (suitsPlatform(spec, pieces) && digestOnPlatform(spec, pieces)) ||
    digestInKernel(spec, config, pieces)
  );
}
