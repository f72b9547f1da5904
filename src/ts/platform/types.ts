// `#platform` is node.ts, web.ts or workerd.ts, chosen by export condition. Each is a `Platform`.
import type { Bytes } from '../common/bytes.js';

/** Either end of a message channel, as browsers and Node both offer it. */
export interface Port {
  postMessage(message: unknown, transfer?: readonly object[]): void;
}

export type Channel = Readonly<Record<'port1' | 'port2', MessagePort>>;

/** A Web Worker, or a `Worker` of `node:worker_threads`. */
export interface WorkerLike {
  /** Sends the worker a message. */
  postMessage(message: unknown): void;
  /** Ends the worker. Leave that to the pool. */
  terminate(): unknown;
}

export interface WorkerEvents {
  onMessage(message: unknown): void;
  /** The worker failed to load, threw or exited. May be called more than once. */
  onFailure(reason: string): void;
}

/** A worker, behind the one interface that the pool uses. */
export interface Connection {
  post(message: unknown, transfer?: readonly object[]): void;
  /** Whether the worker stops the process from exiting. */
  keepAlive(on: boolean): void;
  terminate(): Promise<unknown>;
}

export interface Hardware {
  readonly cores: number;
  readonly memoryKiB: number;
}

/** An open file's number, and what it must go on looking like. */
export interface Descriptor {
  readonly fd: number;
  readonly stamp: string;
}

export interface OpenFile {
  readonly descriptor: Descriptor;
  /** What a regular file claims. */
  readonly size: number | undefined;
  /** Gives how many bytes it read, which is 0 at the end. A pipe goes on from wherever it is. */
  read(room: Uint8Array, position: number): Promise<number>;
  checkUnchanged(): void;
  close(): Promise<void>;
}

/** Plain data, so that a worker can read it. */
export interface FileRange {
  readonly file: Blob | Descriptor;
  readonly start: number;
  readonly end: number;
}

/** A path or a Blob, which a worker opens by itself. */
export type PostedFile = string | Blob;

export interface WholeFileReader {
  /** Gives the next piece, in `room` if it can. It throws unless the file is a regular, short one that stays as it is. */
  read(room: Uint8Array): Uint8Array | Promise<Uint8Array>;
  /** Whether the piece that was read last ends the file. */
  readonly hasEnded: boolean;
}

/** Gives the next piece of a range, in `room` if it can. All but the last are multiples of 64 KiB. */
export type RangeReader = (room: Uint8Array) => Uint8Array | Promise<Uint8Array>;

/** Who runs a job's steps. One may block unless that is `inline`, and may await unless it is `sync`. */
export type Runner = 'worker' | 'inline' | 'sync';

export interface Pbkdf2Request {
  /** The hash, as Web Crypto names it. */
  readonly name: string;
  readonly password: Bytes;
  readonly salt: Bytes;
  readonly iterations: number;
  readonly outputLength: number;
}

/** A hash of the platform's own, in progress. It cannot be saved, or moved to another thread. */
export interface PlatformHash {
  update(input: Uint8Array): void;
  /** Ends the hash, and with that clears the input that it holds. */
  digest(): Bytes;
}

export type InContext = <Result>(callback: () => Result) => Result;

export interface TimerOptions {
  readonly keepsAlive?: boolean;
}

export interface Platform {
  /** Why no kernel can run here, if so. */
  whyWasmIsUnavailable(): string | undefined;
  whyMemoryCannotBeShared(): string | undefined;
  /** Whether the program was started with V8's revectorizer on. */
  hasRevectorizer(): boolean;
  hardware(): Hardware;
  /** The system kills the process beyond this. Infinity where that is not known. */
  memoryLimitKiB(): number;
  /** What the process takes now. */
  memoryInUseKiB(): number;
  /** How many workers the process can hold without being killed. */
  workersThatFit(): number;

  /** Whether a short job ends on the calling thread before a new worker could begin it. */
  readonly STARTS_WORKERS_SLOWLY: boolean;
  /** Resolves at a good moment to start a worker. */
  beforeStartingWorker(): Promise<void>;
  /**
   * Test runners and hot reloads load the library again and again, and drop the old copy with its workers
   * still idle. This calls the `retire` of the pool that was made before this one.
   */
  succeedLastPool(retire: () => void): void;
  startWorker(source: string): WorkerLike;
  connect(worker: WorkerLike, events: WorkerEvents): Connection;
  listen<Message>(
    port: Port,
    onMessage: (message: Message) => void,
    onUnreadable: () => void,
  ): void;
  newChannel(): Channel;
  /** Inside a worker: the way to the thread that started it. */
  parentPort(): Port;

  /** A clock in milliseconds that never goes back. */
  now(): number;
  /** Resolves once timers, messages, input and painting have had their turn. */
  nextTurn(): Promise<void>;
  /** Call it before a slice of work, and what it returns after the slice, in place of `nextTurn`. */
  prepareTurn(): () => Promise<void>;
  /** Starts a timer, and returns a function that cancels it. By default the process may exit before it. */
  startTimer(ms: number, callback: () => void, options?: TimerOptions): () => void;
  /** The caller's AsyncLocalStorage context, where there is such a thing. */
  presentContext(): InContext;
  /** The context of the import, for what all calls share and must not keep one call's store alive. */
  readonly inSharedContext: InContext;
  /** Listens in a way that no earlier listener can stop. Returns a function that stops listening. */
  onAbort(signal: AbortSignal, listener: () => void): () => void;

  /** Starts the platform's own hash, if it has one. The name is Web Crypto's. */
  platformHash(name: string): PlatformHash | undefined;
  /** The platform's digest in one go, for a name that `platformHash` has taken. */
  platformDigest(name: string, input: Uint8Array): Uint8Array;
  /** The platform's own PBKDF2, if it has one that suits the runner. It may throw or reject. */
  platformPbkdf2(request: Pbkdf2Request, runner: Runner): Bytes | Promise<Bytes> | undefined;

  /** Whether this is a path, or anything else that `openFile` takes. */
  isFile(source: unknown): boolean;
  /** Makes the `close` of a caller's `FileHandle` wait, until the function that this returns is called. */
  holdFile(source: unknown): () => void;
  /** Calls `onEndless` before it waits for a pipe or a terminal, which may take for ever. */
  openFile(source: unknown, onEndless: () => void): Promise<OpenFile>;
  readRange(range: FileRange, mayBlock: boolean): RangeReader;
  /** The file in the form in which a worker can open it, unless it has none or is known to be too long. */
  forWorker(file: unknown, maxBytes: number): PostedFile | undefined;
  /** On a worker: a reader for each file in turn. */
  readWholeFiles(files: readonly PostedFile[], maxBytes: number): Generator<WholeFileReader>;
  /** Whether a worker can be sent this Blob, to read it there. */
  canPostBlob(blob: Blob): boolean;
  /** Whether the `size` of a Blob may be less than what it holds. */
  readonly MISREPORTS_BLOB_SIZES: boolean;
  /** The bytes of a Blob from `start` to `end`. Each piece is valid until the next is asked for. */
  readBlob(blob: Blob, start: number, end: number): AsyncGenerator<Uint8Array>;
}
