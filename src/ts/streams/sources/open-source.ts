// Tells the kinds of source apart. It goes by shape, since a source may come from another realm.
import { type Input, viewOf } from '../../common/bytes.js';
import { typeName, wrongType } from '../../common/errors.js';
import { blobSource } from './blob.js';
import { iteratorSource, ownIteratorSource } from './iterator.js';
import { type NodeStream, nodeStreamSource } from './node-stream.js';
import { alreadySpent, badResponse, type Source } from './source.js';
import { webStreamSource } from './web-stream.js';

/** A `Blob` or `File`, a `Response` or `Request`, a web or Node stream, any iterable or async iterable of chunks, or one input. */
export type StreamSource =
  | Input
  | Blob
  | Response
  | Request
  | ReadableStream<Input>
  | Iterable<Input>
  | AsyncIterable<Input>;

const has = (value: unknown, method: PropertyKey) =>
  typeof (value as Record<PropertyKey, unknown> | null | undefined)?.[method] === 'function';

export const isBlob = (value: unknown): value is Blob =>
  has(value, 'slice') && (has(value, 'stream') || /^(Blob|File)$/.test(typeName(value)));

/** A `FileSystemFileHandle` has no bytes of its own, and its name is easily taken for a File's. */
export function refuseFileSystemHandle(call: string, source: unknown): void {
  if (has(source, 'getFile') && Object(source).kind === 'file')
    throw new TypeError(`${call}: got a FileSystemFileHandle; pass await handle.getFile()`);
}

/** The body of a `Response` or a `Request`. Its length is that of the header, unless it was compressed on the way. */
function bodySource(call: string, response: Response): Source {
  const { body, bodyUsed, headers, ok, status, type } = response;
  // A `Request` has no `ok`.
  if (ok === false) {
    const what = status
      ? `has the status ${status}`
      : `is of the type "${type}", and has no body to read`;
    throw badResponse(call, what);
  }
  if (bodyUsed) throw alreadySpent(call);
  const length = headers.has('content-encoding') ? undefined : headers.get('content-length');
  return { ...openSource(call, body ?? ''), size: Number(length) || undefined };
}

export function openSource(call: string, source: unknown): Source {
  if (typeof source === 'string') return ownIteratorSource([source].values());
  if (ArrayBuffer.isView(source) || typeName(source).endsWith('ArrayBuffer')) {
    const view = viewOf(call, 'source', source);
    const bytes = view.subarray(0, view.length); // The length must not follow a resized buffer's.
    return { ...ownIteratorSource([bytes].values()), size: bytes.length };
  }
  if (isBlob(source)) return blobSource(call, source);
  // Firefox long gave a Request no `body`, which must not pass for an empty one.
  if (has(source, 'arrayBuffer') && 'bodyUsed' in Object(source) && 'body' in Object(source))
    return bodySource(call, source as Response);
  if (has(source, 'getReader')) return webStreamSource(call, source as ReadableStream);
  if (has(source, Symbol.asyncIterator)) {
    if (has(source, 'pipe') && has(source, 'on'))
      return nodeStreamSource(call, source as NodeStream);
    return iteratorSource(call, (source as AsyncIterable<unknown>)[Symbol.asyncIterator]());
  }
  if (has(source, Symbol.iterator))
    return iteratorSource(call, (source as Iterable<unknown>)[Symbol.iterator]());
  refuseFileSystemHandle(call, source);
  throw wrongType(
    call,
    'source',
    'a Blob, a stream, a Response, an iterable of chunks, a buffer or a string',
    source,
  );
}
