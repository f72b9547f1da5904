import { alreadyInUse, alreadySpent, type Source } from './source.js';

/** Whether anyone has read from the stream or cancelled it. Only a `Response` tells, by refusing it. */
function isDisturbed(stream: ReadableStream): boolean {
  if (typeof Response === 'undefined') return false;
  try {
    new Response(stream);
    return false;
  } catch {
    return true;
  }
}

/** For a stream that nobody else has had. */
export function readerSource(reader: ReadableStreamDefaultReader<unknown>): Source {
  return {
    read: () => reader.read(),
    cancel: (reason) => reader.cancel(reason),
    close: () => reader.releaseLock(),
  };
}

export function webStreamSource(call: string, stream: ReadableStream<unknown>): Source {
  if (stream.locked) throw alreadyInUse(call);
  const reader = stream.getReader();
  // This tells whether `closed` has settled already, without waiting for it. A failure comes out of the first read.
  let wasClosed: Promise<boolean> | undefined = Promise.race([reader.closed, 'open']).then(
    (first) => first !== 'open',
    () => false,
  );
  return {
    ...readerSource(reader),
    async read() {
      const isEmpty = wasClosed && (await wasClosed);
      wasClosed = undefined;
      if (!isEmpty) return reader.read();
      reader.releaseLock();
      if (isDisturbed(stream)) throw alreadySpent(call);
      return { done: true };
    },
  };
}
