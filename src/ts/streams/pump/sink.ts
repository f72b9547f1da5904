import type { HashState } from '../../hashers/state.js';

/** Where `pump` writes the bytes of a file or stream. */
export interface Sink {
  /** Takes what it can of the input, and returns how much. After 0, `drain` must come first. */
  write(input: Uint8Array): number;
  /** Resolves once there is room again. */
  drain?(): Promise<void>;
  /** Resolves once the hash has all that was written. */
  end?(): Promise<void>;
  /** Stops any work that is left, and wipes what it holds. */
  close?(): void;
}

/** Hashes on the calling thread. */
export function directSink(states: readonly HashState[]): Sink {
  return {
    write(input) {
      for (const state of states) state.update(input);
      return input.length;
    },
  };
}
