// Node's file system calls. An `import` of node:fs would load its streams, watchers and promises
// too, which makes the import of this library a third slower.
import type * as NodeFs from 'node:fs';
import { createRequire } from 'node:module';

export const fs: typeof NodeFs = createRequire('/')('node:fs');
