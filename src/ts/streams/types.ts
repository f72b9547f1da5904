/** Everything that a stream call can read, behind one interface. */
export interface Source {
  /** In bytes, if it is known beforehand. */
  readonly size?: number | undefined;
  readonly isInMemory?: boolean;
  read(): Read | PromiseLike<Read>;
  /** Gives up a source that has not ended. */
  cancel(reason: unknown): unknown;
  /** Lets go of the source, whether or not it has ended. */
  close?(): unknown;
}

export interface Read {
  readonly done?: boolean | undefined;
  readonly value?: unknown;
}
