/**
 * The `code` of a {@link HashlanesError}.
 *
 * - `MALFORMED_HASH`: a stored password hash, or the parameters of `deriveKeys`, cannot be read.
 * - `COST_LIMIT`: costs are above `limits`.
 * - `COST_TOO_LOW`: the costs of a client's keys are below `minimum`.
 * - `OUT_OF_MEMORY`: a job cannot fit in the container or machine, or the engine refused its memory.
 * - `QUEUE_FULL`: more than `maxQueue` jobs would be waiting.
 * - `WORKER_FAILED`: a worker died during the job. The pool recovers by itself.
 * - `WASM_UNAVAILABLE`: WebAssembly is missing or forbidden, or the engine miscompiles it.
 * - `CRYPTO_UNAVAILABLE`: there is no global `crypto`, for a salt or a `CryptoKey`.
 * - `INVALID_STATE`: a finished or busy hasher was used, or saved state is damaged.
 * - `UNKNOWN_PEPPER`: a stored hash names a pepper that was not given.
 * - `FILE_CHANGED`: a file changed while it was being hashed, or since it was picked.
 * - `FILE_UNREADABLE`: the browser cannot read a `File`. Its own error is the `cause`.
 * - `BAD_RESPONSE`: a response to hash is not `ok`, or its status is not 2xx.
 * - `DIGEST_MISMATCH`: what passed through `hashTransform` does not have the `expected` digest.
 */
export type HashlanesErrorCode =
  | 'MALFORMED_HASH'
  | 'COST_LIMIT'
  | 'COST_TOO_LOW'
  | 'OUT_OF_MEMORY'
  | 'QUEUE_FULL'
  | 'WORKER_FAILED'
  | 'WASM_UNAVAILABLE'
  | 'CRYPTO_UNAVAILABLE'
  | 'INVALID_STATE'
  | 'UNKNOWN_PEPPER'
  | 'FILE_CHANGED'
  | 'FILE_UNREADABLE'
  | 'BAD_RESPONSE'
  | 'DIGEST_MISMATCH';

/** Any failure other than a bad argument or an abort. Branch on `code`, not on the message. */
export class HashlanesError extends Error {
  // A field is defined, not assigned, so this works where `Error.prototype` is frozen.
  /** The same for every code. */
  override readonly name = 'HashlanesError';
  /** What went wrong. Codes stay the same in later releases. */
  declare readonly code: HashlanesErrorCode;

  constructor(code: HashlanesErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/** Names a value's type and never its content, which may be a secret. */
export function typeName(value: unknown): string {
  if (value === null) return 'null';
  if (typeof value !== 'object') return typeof value;
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}

export function wrongType(call: string, name: string, expected: string, value: unknown): TypeError {
  return new TypeError(`${call}: ${name} must be ${expected}, got ${typeName(value)}`);
}

/** The message of anything thrown, from any realm. */
export function messageOf(error: unknown): string {
  return String((error as { message?: unknown } | null | undefined)?.message ?? error);
}

export function outOfMemory(call: string, refusal: unknown, what = 'memory'): HashlanesError {
  return new HashlanesError(
    'OUT_OF_MEMORY',
    `${call}: the engine refused ${what} (${messageOf(refusal)})`,
  );
}

export function fileChanged(): HashlanesError {
  return new HashlanesError('FILE_CHANGED', 'the file changed before it was hashed to its end');
}

/** Throws what a failed read of a Blob means. Browsers call it a network error, or an error in a stream. */
export function throwUnreadable(cause: unknown): never {
  if (cause instanceof HashlanesError) throw cause;
  throw new HashlanesError(
    'FILE_UNREADABLE',
    `the file cannot be read: it may be a folder, or have been changed, moved or deleted since it was picked (${messageOf(cause)})`,
    { cause },
  );
}
