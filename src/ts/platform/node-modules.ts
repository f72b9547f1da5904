// Built-in modules that an `import` would make slow to load.
import type * as NodeFs from 'node:fs';
import { createRequire } from 'node:module';
import type * as NodeNet from 'node:net';
import type * as NodeZlib from 'node:zlib';

/** An `import` would load its streams, watchers and promises too, and slow ours by a third. */
export const fs: typeof NodeFs = createRequire('/')('node:fs');

/** Loaded with the first kernel. A password job does that while its worker starts. */
export const zlib = (): typeof NodeZlib => createRequire('/')('node:zlib');

export const net = (): typeof NodeNet => createRequire('/')('node:net');
