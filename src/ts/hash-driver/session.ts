// One use of a hash kernel, from loading a state to wiping it.
import { allocate, type Bytes, type Message, withBytes } from '../common/bytes.js';
import { encodeTextInto, roomForText } from '../common/text.js';
import type { Config, HashSpec, Loan } from './facts.js';
import { CONFIG_BYTES, FIRST_OPTION_WORD, PADDING_ROOM, WINDOW_BYTES } from './layout.js';
import type { Workspace } from './memory.js';

/** The facts that a session needs about a hash. */
export type SessionFacts = Pick<
  HashSpec,
  'name' | 'constants' | 'stride' | 'holdBack' | 'table'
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
  hash_init(state: number, config: number, prefix: number): number;
  hash_absorb: Transfer;
  hash_finish: Transfer;
  hash_squeeze: Transfer;
  wipe(start: number, length: number): void;
}

/** The export through which a kernel offers more than a hash. */
export interface OperateExports {
  hash_operate(
    config: number,
    operation: number,
    argument: number,
    data: number,
    length: number,
  ): number;
}

/** A hash in the kernel's memory. The views are good until the session is closed. */
export interface Midstate {
  /** Bytes absorbed into `chain`, or once squeezing, read from it. */
  readonly position: number;
  /** The kernel's state. */
  readonly chain: Uint8Array;
  /** Input after `position`. */
  readonly pending: Uint8Array;
}

/** For a few bytes, a loop is quicker than making a view of them. */
function copyRange(
  target: Uint8Array,
  at: number,
  source: Uint8Array,
  start: number,
  end: number,
): void {
  if (end - start > 64) target.set(source.subarray(start, end), at);
  else for (let i = start; i < end; i++) target[at + i - start] = source[i] as number;
}

const aligned = (address: number) => address + (-address & 63);

/** How much room the options that are byte strings take. */
export function optionBytesOf({ values }: Config): number {
  let length = 0;
  for (const value of values) if (typeof value !== 'number') length += value.length;
  return length;
}

/** Has a new instance of a kernel derive its tables. */
function prepareTables(
  kernel: WebAssembly.Exports,
  { memory, start }: Workspace,
  table: Uint8Array,
) {
  memory.bytes.set(table, start);
  (kernel.hash_prepare as (table: number) => void)(start);
  memory.resetStacks();
  memory.bytes.fill(0, start, start + table.length);
}

/** A class, and not closures: V8 can inline its methods however many kernels a program uses. */
export class Session {
  readonly workspace: Workspace;
  /** The address of the room that `open` was asked to leave for the caller. */
  scratch = 0;
  readonly #kernel: HashExports;
  #spec: SessionFacts;
  readonly #bytes: Bytes;
  readonly #words: Uint32Array;
  readonly #config: number;
  readonly #state: number;
  #stateEnd = 0;
  #window = 0;
  #position = 0;
  /** The input that waits in the window. */
  #filled = 0;
  /** How much of the window has held anything. */
  #used = 0;

  constructor(spec: SessionFacts, module: WebAssembly.Module, workspace: Workspace) {
    const { memory, start } = workspace;
    this.workspace = workspace;
    this.#spec = spec;
    this.#bytes = memory.bytes;
    this.#words = memory.words;
    this.#config = start;
    this.#state = this.#window = start + CONFIG_BYTES;
    this.#kernel = memory.kernelOf(spec.name, module, (kernel) => {
      if (spec.table) prepareTables(kernel, workspace, spec.table());
    }) as unknown as HashExports;
  }

  /** Starts a use, with a state of zeros. Byte strings are left out unless `needsByteOptions`. */
  open(spec: SessionFacts, config: Config, needsByteOptions: boolean, scratchBytes = 0): void {
    const { outputLength, stateLength, values } = config;
    let word = this.#config >> 2;
    let end = this.#state + stateLength;
    this.#spec = spec;
    this.#stateEnd = end;
    this.scratch = aligned(end + (needsByteOptions ? optionBytesOf(config) : 0));
    this.#window = aligned(this.scratch + scratchBytes);
    this.#position = this.#filled = this.#used = 0;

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
    this.#filled = this.#kernel.hash_init(this.#state, this.#config, this.#window);
    this.#used = Math.max(this.#used, this.#filled);
  }

  /** Begins another hash, with the options of the one that has finished. */
  restart(): void {
    this.#kernel.wipe(this.#state, this.#stateEnd - this.#state);
    this.#position = 0;
    this.init();
  }

  /** Goes on with an earlier hash. */
  load({ position, chain, pending }: Midstate): void {
    this.#position = position;
    this.#bytes.set(chain, this.#state);
    this.feed(pending);
  }

  /** `load` from one array, which up to `end` holds the chain and then less than a window of pending input. */
  loadPacked(position: number, packed: Uint8Array, end: number): void {
    const chainLength = this.#stateEnd - this.#state;
    this.#position = position;
    copyRange(this.#bytes, this.#state, packed, 0, chainLength);
    copyRange(this.#bytes, this.#window, packed, chainLength, end);
    this.#added(end - chainLength);
  }

  unload(): Midstate {
    this.#drain();
    return {
      position: this.#position,
      chain: this.#bytes.subarray(this.#state, this.#stateEnd),
      pending: this.#bytes.subarray(this.#window, this.#window + this.#filled),
    };
  }

  /** Takes input into the window. The kernel gets it when that is full, and at `unload` or `finish`. */
  feed(input: Uint8Array): void {
    for (let at = 0; at < input.length; ) {
      const length = Math.min(input.length - at, WINDOW_BYTES - this.#filled);
      const piece = length === input.length ? input : input.subarray(at, at + length);
      this.#bytes.set(piece, this.#window + this.#filled);
      at += length;
      this.#added(length);
    }
  }

  /** Text that is sure to fit is encoded straight into the window. */
  feedMessage(message: Message): void {
    if (typeof message !== 'string') this.feed(message);
    else if (roomForText(message) > WINDOW_BYTES - this.#filled)
      withBytes(this.#spec.name, 'input', message, (bytes) => this.feed(bytes));
    else this.#added(encodeTextInto(message, this.#bytes, this.#window + this.#filled));
  }

  #added(length: number): void {
    this.#filled += length;
    this.#used = Math.max(this.#used, this.#filled);
    if (this.#filled === WINDOW_BYTES) this.#drain();
  }

  /** Has the kernel absorb the whole strides at the window's start, and returns their length. */
  #absorb(): number {
    const { stride, holdBack } = this.#spec;
    const spare = this.#filled - holdBack;
    if (spare < stride) return 0;
    const ready = spare - (spare % stride);
    this.#kernel.hash_absorb(this.#state, this.#config, this.#position, this.#window, ready);
    this.#position += ready;
    this.#filled -= ready;
    return ready;
  }

  /** Absorbs the whole strides, and moves what is left to the window's start. */
  #drain(): void {
    const rest = this.#window + this.#absorb();
    if (rest > this.#window) this.#bytes.copyWithin(this.#window, rest, rest + this.#filled);
  }

  finish(): void {
    const tail = this.#window + this.#absorb();
    this.#kernel.hash_finish(this.#state, this.#config, this.#position, tail, this.#filled);
    this.#position = this.#filled = 0;
  }

  /** Writes output to the window, and returns the address after its last byte. */
  #squeezeToWindow(length: number): number {
    this.#used = Math.max(this.#used, length);
    this.#kernel.hash_squeeze(this.#state, this.#config, this.#position, this.#window, length);
    this.#position += length;
    return this.#window + length;
  }

  /** Takes a few bytes of input from the scratch room. */
  feedScratch(start: number, end: number): void {
    this.#move(this.#window + this.#filled, start, end);
    this.#added(end - start);
  }

  /** Puts a short output into the scratch room. */
  squeezeToScratch(at: number, length: number): void {
    this.#move(at, this.#window, this.#squeezeToWindow(length));
  }

  /** For a few whole words, a loop is several times as quick as `copyWithin`. */
  #move(target: number, start: number, end: number): void {
    const words = this.#words;
    if ((target | start | end) & 3) this.#bytes.copyWithin(target, start, end);
    else
      for (let at = 0; at < end - start; at += 4)
        words[(target + at) >>> 2] = words[(start + at) >>> 2] as number;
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

  /** Lends the kernel and `length` bytes of the window, for exports that only some kernels have. */
  lend<Exports>(length: number): Loan<Exports> {
    // Beyond its end lies another session's state.
    if (this.#window + length + PADDING_ROOM > this.workspace.end)
      throw new RangeError(`${this.#spec.name}: ${length} bytes do not fit in a workspace`);
    this.#used = Math.max(this.#used, length);
    return {
      kernel: this.#kernel as Exports,
      bytes: this.#bytes,
      state: this.#state,
      config: this.#config,
      window: this.#window,
    };
  }

  /** Ends a use, and leaves the memory as it was when new. */
  close(): void {
    this.#kernel.wipe(0, this.#spec.kernel.layout.stackBytes);
    this.#kernel.wipe(this.#config, this.#window + this.#used + PADDING_ROOM - this.#config);
  }
}
