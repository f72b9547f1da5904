// Under `ulimit -v`, a worker that cannot reserve its heap aborts the whole process, and no code can
// catch that. So the limit must be known beforehand.
import { fs } from './node-modules.js';

/** A worker reserves about 600 MiB, for code, its heap and the allocator. The rest is for its job. */
const BYTES_PER_WORKER = 2 ** 30;

function numberAfter(label: RegExp, file: string): number {
  return Number(label.exec(fs.readFileSync(file, 'latin1'))?.[1]);
}

/** How many workers fit in the address space that this process has left. */
export function workersThatFit(): number {
  try {
    const limit = numberAfter(/^Max address space +(\d+)/m, '/proc/self/limits');
    if (Number.isNaN(limit)) return Infinity;
    const used = 1024 * numberAfter(/^VmSize:\s+(\d+)/m, '/proc/self/status');
    return Math.max(0, Math.floor((limit - used) / BYTES_PER_WORKER) || 0);
  } catch {
    return Infinity; // It is not Linux, or reading is not permitted.
  }
}
