import { alreadyInUse, alreadySpent, type Source } from './source.js';

type AnyIterator = Iterator<unknown> | AsyncIterator<unknown>;

/** For an iterator that nobody else has had. */
export function ownIteratorSource(iterator: AnyIterator): Source {
  return { read: () => iterator.next(), cancel: () => iterator.return?.() };
}

/** An iterator does not tell whether it is spent, so this is what the calls here have done with each. */
const history = /* @__PURE__ */ new WeakMap<AnyIterator, 'reading' | 'ended' | 'cancelled'>();

export function iteratorSource(call: string, iterator: AnyIterator): Source {
  const before = history.get(iterator);
  if (before === 'reading') throw alreadyInUse(call);
  // Without `return`, it would go on from wherever the failed call had got to.
  if (before === 'cancelled' && !iterator.return) throw alreadySpent(call);
  history.set(iterator, 'reading');

  let isCancelled = false;
  // Some objects are their own iterators and start again, so only an end at once shows a spent one.
  let mustHaveChunk = before !== undefined;
  async function firstChunk(): Promise<IteratorResult<unknown>> {
    mustHaveChunk = false;
    const first = await iterator.next();
    if (first.done) throw alreadySpent(call);
    return first;
  }
  return {
    read: () => (mustHaveChunk ? firstChunk() : iterator.next()),
    cancel() {
      isCancelled = true;
      return iterator.return?.();
    },
    close: () => history.set(iterator, isCancelled ? 'cancelled' : 'ended'),
  };
}
