// Jobs on the calling thread.
import type { Bytes } from '../common/bytes.js';
import { type Arena, openArena } from '../wasm/arena.js';
import { compile } from '../wasm/compile.js';
import { execute } from './execution.js';
import type { DoPart, Host, Order, ProgressCallback, Shape, Steps } from './task.js';

/**
 * Nothing on this thread can end and free an arena as a worker does, so it is held weakly between
 * uses. It is out on loan meanwhile, since a callback may start another job.
 */
let spare: WeakRef<Arena> | undefined;

/** With one seat, a task has no reason for pieces. */
function* dealInOrder({ rounds, lanes }: Shape, doPart: DoPart): Steps<void> {
  for (let part = 0; part < rounds * lanes; part++) {
    for (const fraction of doPart(Math.floor(part / lanes), part % lanes, 0)) {
      yield (part + (fraction ?? 0)) / (rounds * lanes);
    }
  }
}

/** `execute`, with this thread as the host. */
export function* executeHere(
  order: Order,
  onProgress?: ProgressCallback,
  isStopped?: () => boolean,
): Steps<Bytes | undefined> {
  const { call } = order;
  const module = compile(call, order.build);
  const arena = spare?.deref() ?? {};
  const host: Host = {
    call,
    module,
    seats: 1,
    open: () => openArena(arena, order, module),
    deal: dealInOrder,
    recall: () => [],
  };
  spare = undefined;
  try {
    return yield* execute(order, host, onProgress, isStopped);
  } finally {
    // workerd has none at earlier compatibility dates.
    if (globalThis.WeakRef) spare = new WeakRef(arena);
  }
}
