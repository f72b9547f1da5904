// One use of a hash kernel, from loading a state to wiping it. All hashers of a kernel share one
// instance, since an engine allows only so many memories (Chromium: 124). Its memory holds:
//
//   stack | constants | config | state | option bytes | window
import { allocate, type Bytes } from '../common/bytes.js';
import { outOfMemory } from '../common/errors.js';
import { PAGE_BYTES } from '../wasm/pages.js';
import type { Borrower, Config, HashSpec } from './spec.js';

/** The facts that a session needs about a hash. */
export type SessionFacts = Pick<
  HashSpec,
  'name' | 'constants' | 'stride' | 'holdBack' | 'prepare'
> & {
  readonly kernel: Pick<HashSpec['kernel'], 'layout'>;
};

export type Transfer = (
  state: number,
  config: number,
  position: number,
  bytes: number,
  length: number,
) => void;

/** The exports of src/c/hash.h that the session itself calls. */
interface HashExports {
  readonly memory: WebAssembly.Memory;
  readonly __heap_base: WebAssembly.Global;
  hash_init(state: number, config: number, prefix: number): number;
  hash_absorb: Transfer;
  hash_finish: Transfer;
  hash_squeeze: Transfer;
  wipe(start: number, length: number): void;
}

/** A hash in the kernel's memory. The views are good until the session is closed. */
export interface Progress {
  /** Bytes absorbed into `chain`, or once squeezing, read from it. */
  readonly position: number;
  /** The kernel's state. */
  readonly chain: Uint8Array;
  /** Input after `position`. */
  readonly pending: Uint8Array;
}

export interface Session extends Borrower {
  /** Starts a use, with a state of zeros. Byte strings are left out unless `needsByteOptions`. */
  open(spec: SessionFacts, config: Config, needsByteOptions: boolean): void;
  /** Begins a new hash. */
  init(): void;
  /** Goes on with an earlier one. */
  load(progress: Progress): void;
  unload(): Progress;
  feed(input: Uint8Array): void;
  finish(): void;
  squeeze(length: number): Bytes;
}

const CONFIG_BYTES = 64;
const FIRST_OPTION_WORD = 4;
/** Small enough to stay in cache. It is HASH_SPAN of src/c/hash.h too. */
export const WINDOW_BYTES = 65_536;
const PADDING_ROOM = 512;

/** A memory that long options have grown by more than this is let go after its use. */
const MAX_GROWTH_BYTES = 0x10_0000;

const aligned = (address: number) => Math.ceil(address / 64) * 64;

/** Sessions by their modules. */
export type Sessions = Map<WebAssembly.Module, Session>;

function allocating<Result>(call: string, make: () => Result): Result {
  try {
    return make();
  } catch (error) {
    throw outOfMemory(call, error);
  }
}

function newSession(spec: SessionFacts, module: WebAssembly.Module, sessions: Sessions): Session {
  const { stackBytes } = spec.kernel.layout;
  const kernel = allocating(spec.name, () => new WebAssembly.Instance(module))
    .exports as unknown as HashExports;
  const { memory, __heap_base, hash_init, hash_absorb, hash_finish, hash_squeeze, wipe } = kernel;
  const config = aligned(__heap_base.value);
  const state = config + CONFIG_BYTES;
  let bytes = new Uint8Array(memory.buffer);
  let words = new Uint32Array(memory.buffer);
  let stateEnd = state;
  let window = state;
  let position = 0;
  /** The input that waits in the window. */
  let filled = 0;
  /** How much of the window has held anything. */
  let used = 0;

  function reserve(end: number): void {
    if (end <= bytes.length) return;
    allocating(spec.name, () => memory.grow(Math.ceil((end - bytes.length) / PAGE_BYTES)));
    bytes = new Uint8Array(memory.buffer);
    words = new Uint32Array(memory.buffer);
    if (end > config + MAX_GROWTH_BYTES) sessions.delete(module);
  }

  function feed(input: Uint8Array): void {
    for (let at = 0; at < input.length; ) {
      const length = Math.min(input.length - at, WINDOW_BYTES - filled);
      bytes.set(length === input.length ? input : input.subarray(at, at + length), window + filled);
      at += length;
      filled += length;
      used = Math.max(used, filled);

      const ready = Math.floor((filled - spec.holdBack) / spec.stride) * spec.stride;
      if (ready <= 0) continue;
      hash_absorb(state, config, position, window, ready);
      if (filled > ready) bytes.copyWithin(window, window + ready, window + filled);
      position += ready;
      filled -= ready;
    }
  }

  function squeezeToWindow(length: number): number {
    used = Math.max(used, length);
    hash_squeeze(state, config, position, window, length);
    position += length;
    return window + length;
  }

  return {
    open(hash, { outputLength, stateLength, values }, needsByteOptions) {
      spec = hash;
      stateEnd = window = state + stateLength;
      if (needsByteOptions)
        for (const value of values) if (typeof value !== 'number') window += value.length;
      window = aligned(window);
      position = filled = used = 0;
      reserve(window + WINDOW_BYTES + PADDING_ROOM);

      let word = config / 4;
      let next = stateEnd;
      words[word] = outputLength;
      for (const constant of spec.constants) words[++word] = constant;
      word = config / 4 + FIRST_OPTION_WORD;
      for (const value of values) {
        if (typeof value === 'number') {
          words[word + 1] = value;
        } else if (needsByteOptions && value.length > 0) {
          words[word] = next;
          words[word + 1] = value.length;
          bytes.set(value, next);
          next += value.length;
        }
        word += 2;
      }
    },
    init() {
      filled = used = hash_init(state, config, window);
    },
    load(progress) {
      position = progress.position;
      bytes.set(progress.chain, state);
      feed(progress.pending);
    },
    unload: () => ({
      position,
      chain: bytes.subarray(state, stateEnd),
      pending: bytes.subarray(window, window + filled),
    }),
    feed,
    finish() {
      hash_finish(state, config, position, window, filled);
      position = filled = 0;
    },
    squeeze(length) {
      if (length <= WINDOW_BYTES) return bytes.slice(window, squeezeToWindow(length));
      const output = allocate(spec.name, length);
      for (let at = 0; at < length; at += WINDOW_BYTES) {
        output.set(
          bytes.subarray(window, squeezeToWindow(Math.min(length - at, WINDOW_BYTES))),
          at,
        );
      }
      return output;
    },
    lend(length) {
      reserve(window + length + PADDING_ROOM);
      used = Math.max(used, length);
      return { kernel: kernel as never, bytes, state, config, window };
    },
    close() {
      wipe(0, stackBytes);
      wipe(config, window + used + PADDING_ROOM - config);
    },
  };
}

/** The session of a module among `sessions`, which is made on first use. */
export function sessionOf(
  spec: SessionFacts,
  module: WebAssembly.Module,
  sessions: Sessions,
): Session {
  let session = sessions.get(module);
  if (!session) {
    session = newSession(spec, module, sessions);
    spec.prepare?.(session);
    sessions.set(module, session);
  }
  return session;
}
