// One use of a hash kernel, from loading a state to wiping it. All hashers of a kernel share one
// instance, since an engine allows only so many memories (Chromium: 124).
import { allocate, type Bytes } from '../common/bytes.js';
import { outOfMemory } from '../common/errors.js';
import { PAGE_BYTES } from '../wasm/pages.js';
import {
  CONFIG_BYTES,
  FIRST_OPTION_WORD,
  MAX_GROWTH_BYTES,
  PADDING_ROOM,
  WINDOW_BYTES,
} from './layout.js';
import type { Borrower, Config, HashSpec, Loan } from './spec.js';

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

const aligned = (address: number) => Math.ceil(address / 64) * 64;

function allocating<Result>(call: string, make: () => Result): Result {
  try {
    return make();
  } catch (error) {
    throw outOfMemory(call, error);
  }
}

/** A class, and not closures: V8 can inline its methods however many kernels a program uses. */
export class Session implements Borrower {
  readonly #kernel: HashExports;
  #spec: SessionFacts;
  #bytes!: Bytes;
  #words!: Uint32Array;
  readonly #config: number;
  readonly #state: number;
  #stateEnd = 0;
  #window = 0;
  #position = 0;
  /** The input that waits in the window. */
  #filled = 0;
  /** How much of the window has held anything. */
  #used = 0;
  /** Called when long options have grown the memory too far to keep it. */
  readonly #letGo: (() => void) | undefined;

  constructor(spec: SessionFacts, module: WebAssembly.Module, letGo?: () => void) {
    const { exports } = allocating(spec.name, () => new WebAssembly.Instance(module));
    // A copy, since V8 keeps the exports themselves as a dictionary, which is slow to read.
    this.#kernel = { ...exports } as unknown as HashExports;
    this.#spec = spec;
    this.#letGo = letGo;
    this.#config = aligned(this.#kernel.__heap_base.value);
    // `prepare` borrows the window before the session is first opened.
    this.#state = this.#window = this.#config + CONFIG_BYTES;
    this.#grow(this.#state);
    spec.prepare?.(this);
  }

  #grow(end: number): void {
    const { memory } = this.#kernel;
    const missing = Math.ceil((end - memory.buffer.byteLength) / PAGE_BYTES);
    if (missing > 0) allocating(this.#spec.name, () => memory.grow(missing));
    this.#bytes = new Uint8Array(memory.buffer);
    this.#words = new Uint32Array(memory.buffer);
    if (end > this.#config + MAX_GROWTH_BYTES) this.#letGo?.();
  }

  /** Makes room for this much in the window. */
  #reserve(length: number): void {
    const end = this.#window + length + PADDING_ROOM;
    if (end > this.#bytes.length) this.#grow(end);
  }

  /** Starts a use, with a state of zeros. Byte strings are left out unless `needsByteOptions`. */
  open(
    spec: SessionFacts,
    { outputLength, stateLength, values }: Config,
    needsByteOptions: boolean,
  ): void {
    let word = this.#config >> 2;
    let end = this.#state + stateLength;
    this.#spec = spec;
    this.#stateEnd = this.#window = end;
    this.#position = this.#filled = this.#used = 0;
    if (needsByteOptions)
      for (const value of values) if (typeof value !== 'number') this.#window += value.length;
    this.#window = aligned(this.#window);
    this.#reserve(WINDOW_BYTES);

    const words = this.#words;
    words[word] = outputLength;
    for (const constant of spec.constants) words[++word] = constant;
    word = (this.#config >> 2) + FIRST_OPTION_WORD;
    for (const value of values) {
      if (typeof value === 'number') {
        words[word + 1] = value;
      } else if (needsByteOptions && value.length > 0) {
        words[word] = end;
        words[word + 1] = value.length;
        this.#bytes.set(value, end);
        end += value.length;
      }
      word += 2;
    }
  }

  /** Begins a new hash. */
  init(): void {
    this.#filled = this.#used = this.#kernel.hash_init(this.#state, this.#config, this.#window);
  }

  /** Goes on with an earlier one. */
  load({ position, chain, pending }: Progress): void {
    this.#position = position;
    this.#bytes.set(chain, this.#state);
    this.feed(pending);
  }

  unload(): Progress {
    return {
      position: this.#position,
      chain: this.#bytes.subarray(this.#state, this.#stateEnd),
      pending: this.#bytes.subarray(this.#window, this.#window + this.#filled),
    };
  }

  feed(input: Uint8Array): void {
    const { stride, holdBack } = this.#spec;
    const window = this.#window;
    for (let at = 0; at < input.length; ) {
      const length = Math.min(input.length - at, WINDOW_BYTES - this.#filled);
      this.#bytes.set(
        length === input.length ? input : input.subarray(at, at + length),
        window + this.#filled,
      );
      at += length;
      this.#filled += length;
      this.#used = Math.max(this.#used, this.#filled);

      if (this.#filled - holdBack < stride) continue;
      const ready = Math.floor((this.#filled - holdBack) / stride) * stride;
      this.#kernel.hash_absorb(this.#state, this.#config, this.#position, window, ready);
      if (this.#filled > ready)
        this.#bytes.copyWithin(window, window + ready, window + this.#filled);
      this.#position += ready;
      this.#filled -= ready;
    }
  }

  finish(): void {
    this.#kernel.hash_finish(this.#state, this.#config, this.#position, this.#window, this.#filled);
    this.#position = this.#filled = 0;
  }

  /** Gives the end of the output. */
  #squeezeToWindow(length: number): number {
    this.#used = Math.max(this.#used, length);
    this.#kernel.hash_squeeze(this.#state, this.#config, this.#position, this.#window, length);
    this.#position += length;
    return this.#window + length;
  }

  squeeze(length: number): Bytes {
    if (length <= WINDOW_BYTES)
      return this.#bytes.slice(this.#window, this.#squeezeToWindow(length));
    const output = allocate(this.#spec.name, length);
    for (let at = 0; at < length; at += WINDOW_BYTES) {
      const end = this.#squeezeToWindow(Math.min(length - at, WINDOW_BYTES));
      output.set(this.#bytes.subarray(this.#window, end), at);
    }
    return output;
  }

  lend<Exports>(length: number): Loan<Exports> {
    this.#reserve(length);
    this.#used = Math.max(this.#used, length);
    return {
      kernel: this.#kernel as Exports,
      bytes: this.#bytes,
      state: this.#state,
      config: this.#config,
      window: this.#window,
    };
  }

  close(): void {
    this.#kernel.wipe(0, this.#spec.kernel.layout.stackBytes);
    this.#kernel.wipe(this.#config, this.#window + this.#used + PADDING_ROOM - this.#config);
  }
}
