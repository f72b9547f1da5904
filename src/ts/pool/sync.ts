import { type Bytes, wipe } from '../common/bytes.js';
import { borrowArena, returnArena } from '../wasm/arena.js';
import { compile } from '../wasm/compile.js';
import { Execution } from './execution.js';
import type { Order, ProgressCallback } from './task.js';

/** Does the work on the calling thread, in one go and outside the queue. The caller wipes the inputs. */
export function runSync(order: Order, onProgress?: ProgressCallback): Bytes {
  const arena = borrowArena();
  let output: Bytes | undefined;
  try {
    const plain = compile(order.call, order.build, 'plain');
    const steps = new Execution(order, { plain, isWide: order.isWide }, arena).steps(onProgress);
    let step = steps.next();
    while (!step.done) step = steps.next();
    output = step.value as Bytes; // Nothing can stop it.
    onProgress?.(1);
    return output;
  } catch (error) {
    wipe(output);
    throw error;
  } finally {
    returnArena(arena);
  }
}
