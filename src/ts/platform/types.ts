// `#platform` is node.ts, web.ts or workerd.ts, chosen by export condition. All export the same names.

/** What importing a .wasm file gives: packed text, or in workerd a module. */
export type Code = string | WebAssembly.Module;

/** Either end of a message channel, as browsers and Node both offer it. */
export interface Port {
  postMessage(message: unknown, transfer?: readonly object[]): void;
}

export type Channel = Readonly<Record<'port1' | 'port2', MessagePort>>;

/** A Web Worker, or a `Worker` of `node:worker_threads`. */
export interface WorkerLike {
  postMessage(message: unknown): void;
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
