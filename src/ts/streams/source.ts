// Everything that `hashStream` can read, behind one interface.
import { COPIES_BLOBS_WHOLE } from '#platform';
import { type Input, viewOf } from '../common/bytes.js';
import { typeName, wrongType } from '../common/errors.js';

/** A `Blob` or `File`, a web or Node stream, any iterable or async iterable of chunks, or one input. */
export type StreamSource =
  Input | Blob | ReadableStream<Input> | Iterable<Input> | AsyncIterable<Input>;

type Read = { readonly done?: boolean; readonly value?: unknown };

export interface Source {
  /** In bytes, if it is known beforehand. */
  readonly size?: number;
  readonly isInMemory?: boolean;
  read(): Read | PromiseLike<Read>;
  /** Gives up a source that has not ended. */
  cancel(reason: unknown): unknown;
  /** Lets go of the source, whether or not it has ended. */
  close?(): void;
}

function fromIterator(iterator: Iterator<unknown> | AsyncIterator<unknown>): Source {
  return { read: () => iterator.next(), cancel: () => iterator.return?.() };
}

function fromStream(stream: ReadableStream<unknown>): Source {
  const reader = stream.getReader();
  return {
    read: () => reader.read(),
    cancel: (reason) => reader.cancel(reason),
    close: () => reader.releaseLock(),
  };
}

interface NodeStream {
  on?(event: 'error', listener: () => void): void;
  destroy?(): void;
}

function fromNodeStream(stream: NodeStream, chunks: Source): Source {
  // The iterator reports errors, but listens only from its first read. Unheard, one ends the process.
  stream.on?.('error', () => {});
  return {
    read: chunks.read,
    cancel(reason) {
      stream.destroy?.(); // The iterator would first wait for a pending read, which may never end.
      return chunks.cancel(reason);
    },
  };
}

/** Text is encoded in pieces, so that a long string neither blocks nor is copied whole. */
const TEXT_PIECE_LENGTH = 262_144;

export function* textPieces(text: string): Generator<string> {
  for (let at = 0, end: number; at < text.length; at = end) {
    end = at + TEXT_PIECE_LENGTH;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++; // Not between the halves of a pair.
    yield text.slice(at, end);
  }
}

const BLOB_PIECE_BYTES = 0x10_0000;

/** Node's `openAsBlob` gives a file's size modulo 4 GiB. If it is right, what follows it is the mark. */
async function isSizeRight(blob: Blob): Promise<boolean> {
  const mark = crypto.randomUUID();
  return (await new Blob([blob, mark]).slice(blob.size, blob.size + mark.length).text()) === mark;
}

async function* blobPieces(blob: Blob): AsyncGenerator<unknown> {
  if (!(await isSizeRight(blob))) return yield* blob.stream();
  for (let at = 0; at < blob.size; at += BLOB_PIECE_BYTES)
    yield blob.slice(at, at + BLOB_PIECE_BYTES).arrayBuffer();
}

const has = (value: unknown, method: PropertyKey) =>
  typeof (value as Record<PropertyKey, unknown> | null | undefined)?.[method] === 'function';

/** Goes by shape, since a source may come from another realm. */
export function openSource(call: string, source: unknown): Source {
  if (typeof source === 'string') return fromIterator([source].values());
  if (ArrayBuffer.isView(source) || typeName(source).endsWith('ArrayBuffer')) {
    const view = viewOf(call, 'source', source);
    const bytes = view.subarray(0, view.length); // Its length must not follow a resized buffer's.
    return { ...fromIterator([bytes].values()), size: bytes.length, isInMemory: true };
  }
  if (has(source, 'stream') && has(source, 'slice')) {
    const blob = source as Blob;
    const isLarge = COPIES_BLOBS_WHOLE && blob.size > BLOB_PIECE_BYTES;
    return {
      ...(isLarge ? fromIterator(blobPieces(blob)) : fromStream(blob.stream())),
      size: blob.size,
    };
  }
  if (has(source, 'getReader')) return fromStream(source as ReadableStream);
  if (has(source, Symbol.asyncIterator)) {
    const chunks = fromIterator((source as AsyncIterable<unknown>)[Symbol.asyncIterator]());
    return has(source, 'pipe') ? fromNodeStream(source as NodeStream, chunks) : chunks;
  }
  if (has(source, Symbol.iterator))
    return fromIterator((source as Iterable<unknown>)[Symbol.iterator]());
  throw wrongType(
    call,
    'source',
    'a Blob, a stream, an iterable of chunks, a buffer or a string',
    source,
  );
}
