// Nothing imports this. It makes `tsc` match every platform against the one interface.
import * as node from './node.js';
import type { Platform } from './types.js';
import * as web from './web.js';
import * as workerd from './workerd.js';

export const platforms: readonly Platform[] = [node, web, workerd];
