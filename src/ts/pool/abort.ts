interface Watch {
  readonly callbacks: Set<() => void>;
  readonly listener: () => void;
}

const watches = /* @__PURE__ */ new WeakMap<AbortSignal, Watch>();

function newWatch(): Watch {
  const callbacks = new Set<() => void>();
  function listener(): void {
    // Latest first, so that jobs still waiting are gone before a running one frees its worker.
    for (const callback of [...callbacks].reverse()) callback();
  }
  return { callbacks, listener };
}

/**
 * Calls back on abort, and returns a function that stops watching. All jobs on one signal share a
 * listener, since Node warns of a leak from the eleventh.
 */
export function watchAbort(signal: AbortSignal, callback: () => void): () => void {
  const watch = watches.get(signal) ?? newWatch();
  const { callbacks, listener } = watch;
  watches.set(signal, watch);
  if (callbacks.size === 0) signal.addEventListener('abort', listener);
  callbacks.add(callback);
  return () => {
    callbacks.delete(callback);
    if (callbacks.size === 0) signal.removeEventListener('abort', listener);
  };
}
