import { onAbort } from '#platform';

interface Watch {
  readonly callbacks: Set<() => void>;
  readonly stopListening: () => void;
}

const watches = /* @__PURE__ */ new WeakMap<AbortSignal, Watch>();

function newWatch(signal: AbortSignal): Watch {
  const callbacks = new Set<() => void>();
  const stopListening = onAbort(signal, () => {
    // Latest first, so that jobs still waiting are gone before a running one frees its worker.
    for (const callback of [...callbacks].reverse()) callback();
  });
  return { callbacks, stopListening };
}

/**
 * Calls back on abort, and returns a function that stops watching. All jobs on one signal share a
 * listener, since Node warns of a leak from the eleventh.
 */
export function watchAbort(signal: AbortSignal, callback: () => void): () => void {
  const watch = watches.get(signal) ?? newWatch(signal);
  watches.set(signal, watch);
  watch.callbacks.add(callback);
  return () => {
    if (!watch.callbacks.delete(callback) || watch.callbacks.size > 0) return;
    watch.stopListening();
    watches.delete(signal);
  };
}
