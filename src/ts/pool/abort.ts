const callbacksBySignal = new WeakMap<AbortSignal, Set<() => void>>();

function runCallbacks(event: Event): void {
  // Latest first, so that jobs still waiting are gone before a running one frees its worker.
  const callbacks = [...(callbacksBySignal.get(event.target as AbortSignal) ?? [])].reverse();
  for (const callback of callbacks) callback();
}

/**
 * Calls back on abort, and returns a function that stops watching. All jobs on one signal share a
 * listener, since Node warns of a leak from the eleventh.
 */
export function watchAbort(signal: AbortSignal, callback: () => void): () => void {
  const callbacks = callbacksBySignal.get(signal) ?? new Set();
  callbacksBySignal.set(signal, callbacks);
  if (callbacks.size === 0) signal.addEventListener('abort', runCallbacks);
  callbacks.add(callback);
  return () => {
    callbacks.delete(callback);
    if (callbacks.size === 0) signal.removeEventListener('abort', runCallbacks);
  };
}
