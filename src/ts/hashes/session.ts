// One use of a hash kernel, from loading a state to wiping it. All hashers of a kernel share one
// instance, since an engine allows only so many memories (Chromium: 124). Its memory holds:
//
//   stack | constants | config | state | option bytes | window
import { fromLatin1 } from '../common/base64.js';
import { allocate, type Bytes } from '../common/bytes.js';
import { outOfMemory } from '../common/errors.js';
import type { Build } from '../platform/types.js';
import { chooseBuild, compile } from '../wasm/compile.js';
import { PAGE_BYTES, STACK_BYTES } from '../wasm/layout.js';
import type { Config } from './config.js';
import type { HashSpec } from './spec.js';

/** The exports of src/c/hash.h, and a tree's `hash_join`. Most kernels lack the optional ones. */
interface HashKernel {
  readonly memory: WebAssembly.Memory;
  readonly __heap_base: WebAssembly.Global;
  hash_init(state: number, config: number, prefix: number): number;
  hash_absorb: Transfer;
  hash_finish: Transfer;
  hash_squeeze: Transfer;
  hash_join: Transfer;
  hash_prepare(table: number): void;
  hash_operate(
    config: number,
    operation: number,
    argument: number,
    data: number,
    length: number,
  ): number;
  wipe(start: number, length: number): void;
}

const EXPORTS: readonly (keyof HashKernel)[] = [
  'memory',
  '__heap_base',
  'hash_init',
  'hash_absorb',
  'hash_finish',
  'hash_squeeze',
  'hash_join',
  'hash_prepare',
  'hash_operate',
  'wipe',
];

type Transfer = (
  state: number,
  config: number,
  position: number,
  bytes: number,
  length: number,
) => void;

const CONFIG_BYTES = 64;
const FIRST_OPTION_WORD = 4;
/** Small enough to stay in cache, and a multiple of a tree's stride. */
const WINDOW_BYTES = 65_536;
const PADDING_ROOM = 512;

/** A memory that long options have grown by more than this is let go after its use. */
const MAX_GROWTH_BYTES = 0x10_0000;

const aligned = (address: number) => Math.ceil(address / 64) * 64;

export class Session {
  /** The bytes that the kernel has absorbed; after `finish`, those that it has given out. */
  position = 0;

  private readonly kernel: HashKernel;
  private readonly config: number;
  private readonly state: number;
  private bytes: Uint8Array;
  private words: Uint32Array;
  private spec!: HashSpec;
  private stateLength = 0;
  private window = 0;
  /** The input that waits in the window. */
  private filled = 0;
  /** How much of the window has held anything. */
  private used = 0;

  constructor(call: string, module: WebAssembly.Module) {
    try {
      const { exports } = new WebAssembly.Instance(module);
      // One shape for all kernels. V8 would look each name up anew in their differing exports.
      this.kernel = Object.fromEntries(
        EXPORTS.map((name) => [name, exports[name]]),
      ) as unknown as HashKernel;
    } catch (error) {
      throw outOfMemory(call, error);
    }
    this.config = aligned(this.kernel.__heap_base.value);
    this.state = this.config + CONFIG_BYTES;
    this.bytes = new Uint8Array(this.kernel.memory.buffer);
    this.words = new Uint32Array(this.kernel.memory.buffer);
  }

  get isOversized(): boolean {
    return this.bytes.length > this.config + MAX_GROWTH_BYTES;
  }

  prepare(call: string, table: Uint8Array): void {
    this.reserve(call, this.config + table.length + PADDING_ROOM);
    this.bytes.set(table, this.config);
    this.kernel.hash_prepare(this.config);
    this.kernel.wipe(this.config, table.length);
  }

  /** Starts a use, with a state of zeros. Byte strings are left out unless `withBytes`. */
  open(spec: HashSpec, { outputLength, stateLength, values }: Config, withBytes: boolean): this {
    let next = this.state + stateLength;
    let end = next;
    if (withBytes) for (const value of values) if (typeof value !== 'number') end += value.length;
    this.reserve(spec.name, aligned(end) + WINDOW_BYTES + PADDING_ROOM);

    this.spec = spec;
    this.stateLength = stateLength;
    this.window = aligned(end);
    this.position = this.filled = this.used = 0;

    const { words } = this;
    let word = this.config / 4;
    words[word] = outputLength;
    for (const constant of spec.constants) words[++word] = constant;
    word = this.config / 4 + FIRST_OPTION_WORD;
    for (const value of values) {
      if (typeof value === 'number') {
        words[word + 1] = value;
      } else if (withBytes && value.length > 0) {
        words[word] = next;
        words[word + 1] = value.length;
        this.bytes.set(value, next);
        next += value.length;
      }
      word += 2;
    }
    return this;
  }

  /** Ends a use, and leaves the memory as it was when new. */
  close(): void {
    this.kernel.wipe(0, STACK_BYTES);
    this.kernel.wipe(this.config, this.window + this.used + PADDING_ROOM - this.config);
  }

  init(): void {
    this.filled = this.used = this.kernel.hash_init(this.state, this.config, this.window);
  }

  load(state: Uint8Array, position: number): void {
    this.bytes.set(state, this.state);
    this.position = position;
  }

  /** A view of the state, until the session is closed. */
  get stateView(): Uint8Array {
    return this.bytes.subarray(this.state, this.state + this.stateLength);
  }

  /** A view of the input that the kernel has not taken yet. */
  get pendingView(): Uint8Array {
    return this.bytes.subarray(this.window, this.window + this.filled);
  }

  feed(input: Uint8Array): void {
    const { stride, holdBack } = this.spec;
    for (let at = 0; at < input.length; ) {
      const taken = this.put(input, at, this.filled);
      at += taken;
      this.filled += taken;

      const ready = Math.floor((this.filled - holdBack) / stride) * stride;
      if (ready <= 0) continue;
      this.kernel.hash_absorb(this.state, this.config, this.position, this.window, ready);
      this.position += ready;
      this.filled -= ready;
      if (this.filled > 0)
        this.bytes.copyWithin(this.window, this.window + ready, this.window + ready + this.filled);
    }
  }

  finish(): void {
    this.kernel.hash_finish(this.state, this.config, this.position, this.window, this.filled);
    this.position = this.filled = 0;
  }

  squeeze(length: number): Bytes {
    if (length <= WINDOW_BYTES) return this.bytes.slice(this.window, this.squeezeToWindow(length));
    const output = allocate(this.spec.name, length);
    for (let at = 0; at < length; at += WINDOW_BYTES) {
      const end = this.squeezeToWindow(Math.min(length - at, WINDOW_BYTES));
      output.set(this.bytes.subarray(this.window, end), at);
    }
    return output;
  }

  /** Adds to the data of the next `operate`, which must fit in the window. Returns its length. */
  write(data: Uint8Array): number {
    const length = this.put(data, 0, this.filled);
    this.filled += length;
    return length;
  }

  operate(operation: number, argument = 0): number {
    const length = this.filled;
    this.filled = 0;
    return this.kernel.hash_operate(this.config, operation, argument, this.window, length);
  }

  /** A copy of the start of the window. */
  read(length: number): Bytes {
    return this.bytes.slice(this.window, this.window + length);
  }

  /** Absorbs what `hash_leaves` made of the next `inputLength` bytes. It must fit in the window. */
  join(chainingValues: Uint8Array, inputLength: number): void {
    const length = this.put(chainingValues, 0, 0);
    this.kernel.hash_join(this.state, this.config, this.position, this.window, length);
    this.position += inputLength;
  }

  /** Copies as much as fits from `at` on to `offset` in the window, and returns its length. */
  private put(input: Uint8Array, at: number, offset: number): number {
    const length = Math.min(input.length - at, WINDOW_BYTES - offset);
    this.used = Math.max(this.used, offset + length);
    this.bytes.set(
      length === input.length ? input : input.subarray(at, at + length),
      this.window + offset,
    );
    return length;
  }

  private squeezeToWindow(length: number): number {
    this.used = Math.max(this.used, length);
    this.kernel.hash_squeeze(this.state, this.config, this.position, this.window, length);
    this.position += length;
    return this.window + length;
  }

  private reserve(call: string, bytes: number): void {
    if (bytes <= this.bytes.length) return;
    const { memory } = this.kernel;
    try {
      memory.grow(Math.ceil((bytes - this.bytes.length) / PAGE_BYTES));
    } catch (error) {
      throw outOfMemory(call, error);
    }
    this.bytes = new Uint8Array(memory.buffer);
    this.words = new Uint32Array(memory.buffer);
  }
}

const sessions = /* @__PURE__ */ new Map<Build, Session>();

/** The session of a hash's kernel, opened. The caller closes it, and runs no one else's code until then. */
export function openSession(spec: HashSpec, config: Config, withBytes: boolean): Session {
  const build = chooseBuild(spec.kernel);
  let session = sessions.get(build);
  if (!session) {
    session = new Session(spec.name, compile(spec.name, build, 'plain'));
    if (spec.kernel.table) session.prepare(spec.name, fromLatin1(atob(spec.kernel.table)));
    sessions.set(build, session);
  }
  session.open(spec, config, withBytes);
  if (session.isOversized) sessions.delete(build);
  return session;
}
