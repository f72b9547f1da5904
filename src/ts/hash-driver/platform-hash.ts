// When the platform's own hash takes the place of a kernel.
import { platformHash } from '#platform';
import type { PlatformHash } from '../platform/types.js';
import { conditions } from '../wasm/choose-build.js';
import type { HashSpec } from './facts.js';

/** Below this, starting the platform's hash takes longer than it saves. */
export const MIN_PLATFORM_BYTES = 4096;

/** Starts the platform's version of a hash, if it has one. A test that forces a build wants the kernel. */
export function startOnPlatform({ platformName }: HashSpec): PlatformHash | undefined {
  return platformName && !conditions.forced ? platformHash(platformName) : undefined;
}
