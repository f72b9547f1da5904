import { HashlanesError } from '../../common/errors.js';

/** Everything that a stream call can read, behind one interface. */
export interface Source {
  /** In bytes, if it is known beforehand. */
  readonly size?: number | undefined;
  read(): Read | PromiseLike<Read>;
  /** Gives up a source that has not ended. */
  cancel(reason: unknown): unknown;
  /** Lets go of the source, whether or not it has ended. */
  close?(): unknown;
}

interface Read {
  readonly done?: boolean | undefined;
  readonly value?: unknown;
}

// A stream or an iterator gives its bytes once. Hashing one that another reader shares, or has used
// up, would give the digest of a part of them, or of nothing.

export function alreadyInUse(call: string): TypeError {
  return new TypeError(
    `${call}: something else is reading the source too; give each reader a stream of its own`,
  );
}

export function alreadySpent(call: string): TypeError {
  return new TypeError(
    `${call}: the source has already been read to its end or cancelled; open it again`,
  );
}

export const badResponse = (call: string, what: string) =>
  new HashlanesError('BAD_RESPONSE', `${call}: the response ${what}`);
