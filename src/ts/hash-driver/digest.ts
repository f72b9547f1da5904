// A whole hash in one go, and when the platform's own hash takes the place of a kernel.

import { platformHash } from '#platform';
import { type Bytes, type Message, withBytes } from '../common/bytes.js';
import type { PlatformHash } from '../platform/types.js';
import { conditions } from '../wasm/choose-build.js';
import { openSession } from './call-session.js';
import type { Config, HashSpec } from './facts.js';

/** Below this, starting the platform's hash takes longer than it saves. */
export const MIN_PLATFORM_BYTES = 4096;

/** Starts the platform's version of a hash, if it has one. A test that forces a build wants the kernel. */
export function startOnPlatform({ platformName }: HashSpec): PlatformHash | undefined {
  return platformName && !conditions.forced ? platformHash(platformName) : undefined;
}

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
