import { allocate, type Bytes, EMPTY, type Message, wipe, withBytes } from '../common/bytes.js';
import { encodeTextInto, roomForText } from '../common/text.js';
import { openSession } from '../hash-driver/call-session.js';
import { copyKept, wipeValues } from '../hash-driver/checked-options.js';
import { type Config, type HashSpec, pendingLimitOf } from '../hash-driver/facts.js';
import type { Midstate, Session } from '../hash-driver/session.js';
import { readSnapshot, type Snapshot, writeSnapshot } from './saved-state.js';

/** Short inputs wait in JavaScript until there are this many, since each trip into the kernel has a price. */
const GATHERED_BYTES = 512;

/** Every storage starts with this much room. Most chaining states fit beside GATHERED_BYTES. */
const USUAL_STORAGE_BYTES = 768;

/** The wiped storage of the last hasher that ended. Making one takes as long as hashing four blocks. */
let spareStorage: Bytes | undefined;

function takeStorage(call: string): Bytes {
  const storage = spareStorage ?? allocate(call, USUAL_STORAGE_BYTES);
  spareStorage = undefined;
  return storage;
}

/** A hash in progress, held in JavaScript between calls. Its callers check the arguments. */
export class HashState implements Snapshot {
  readonly name: string;
  readonly spec: HashSpec;
  config: Config;
  isSqueezing: boolean;
  bytesHashed: number | undefined;
  position!: number;
  /** The kernel's state, then the pending input. */
  #storage: Bytes;
  #end = 0;

  /** Copies the snapshot. */
  constructor(spec: HashSpec, snapshot: Snapshot) {
    this.name = spec.name;
    this.spec = spec;
    this.isSqueezing = snapshot.isSqueezing;
    this.bytesHashed = snapshot.bytesHashed;
    this.#storage = takeStorage(spec.name);
    this.config = copyKept(spec, snapshot.config, false);
    this.store(snapshot);
  }

  /** `chain` and `pending` are views, good until the next change. */
  get chain(): Uint8Array {
    return this.#storage.subarray(0, this.config.stateLength);
  }

  get pending(): Uint8Array {
    return this.#storage.subarray(this.config.stateLength, this.#end);
  }

  /** The snapshot's views are good until the next change. */
  snapshot(): Snapshot {
    const { config, isSqueezing, bytesHashed, position, chain, pending } = this;
    return { config, isSqueezing, bytesHashed, position, chain, pending };
  }

  clone(): this {
    return new HashState(this.spec, this) as this;
  }

  save(): Bytes {
    this.settle();
    return writeSnapshot(this.spec, this);
  }

  /** Absorbs what has been gathered, so that only what the kernel cannot take yet is pending. */
  settle(): void {
    if (this.#end - this.config.stateLength >= pendingLimitOf(this.spec))
      this.inKernel(false, () => {});
  }

  update(message: Message): void {
    if (typeof message !== 'string') this.#updateBytes(message);
    else if (this.spec.frame || !this.#canGather(roomForText(message)))
      withBytes(this.name, 'input', message, (bytes) => this.#updateBytes(bytes));
    else {
      this.#makeRoom(roomForText(message));
      const length = encodeTextInto(message, this.#storage, this.#end);
      this.#end += length;
      this.count(length);
    }
  }

  /** Adds to `bytesHashed`. */
  count(length: number): void {
    if (this.bytesHashed !== undefined) this.bytesHashed += length;
  }

  #updateBytes(input: Uint8Array): void {
    const { frame } = this.spec;
    if (frame) this.#absorb(frame(input.length));
    this.#absorb(input);
    this.count(input.length);
  }

  /** Where gathered input must end in the storage. */
  get #limit(): number {
    return this.config.stateLength + Math.max(pendingLimitOf(this.spec), GATHERED_BYTES);
  }

  #canGather(length: number): boolean {
    return this.#end + length < this.#limit;
  }

  #absorb(input: Uint8Array): void {
    if (this.#canGather(input.length)) this.#append(input);
    else this.inKernel(false, (session) => session.feed(input));
  }

  /** Ends the input if it has not ended, and reads the next bytes of output. */
  squeeze(length: number): Bytes {
    const { config, isSqueezing } = this;
    const output = this.inKernel(!isSqueezing, (session) => {
      if (!isSqueezing) session.finish();
      return session.squeeze(length);
    });
    this.isSqueezing = true;
    this.config = copyKept(this.spec, config, true);
    wipeValues(config.values); // HopMAC's key is among them.
    return output;
  }

  /** The whole output. The state is wiped. */
  digest(): Bytes {
    const session = openSession(this.spec, this.config, true);
    try {
      session.loadPacked(this.position, this.#storage, this.#end);
      session.finish();
      const output = session.squeeze(this.config.outputLength);
      this.wipe();
      return output;
    } finally {
      session.close();
    }
  }

  /** Takes the state into the kernel and back. */
  inKernel<Result>(needsByteOptions: boolean, use: (session: Session) => Result): Result {
    const session = openSession(this.spec, this.config, needsByteOptions);
    try {
      session.loadPacked(this.position, this.#storage, this.#end);
      const result = use(session);
      this.store(session.unload());
      return result;
    } finally {
      session.close();
    }
  }

  /** Ends the state's use. */
  wipe(): void {
    wipe(this.#storage);
    if (this.#storage.length === USUAL_STORAGE_BYTES) spareStorage = this.#storage;
    this.#storage = EMPTY;
    this.#end = 0;
    wipeValues(this.config.values);
  }

  /** Replaces the state with a copy of the midstate, which must hold no view of this storage. */
  store({ position, chain, pending }: Midstate): void {
    if (this.#end > 0) this.#storage.fill(0, 0, this.#end);
    this.position = position;
    this.#end = 0;
    this.#append(chain);
    this.#append(pending);
  }

  #append(input: Uint8Array): void {
    if (input.length === 0) return;
    this.#makeRoom(input.length);
    this.#storage.set(input, this.#end);
    this.#end += input.length;
  }

  #makeRoom(length: number): void {
    const storage = this.#storage;
    if (this.#end + length <= storage.length) return;
    this.#storage = allocate(this.name, Math.min(2 * (this.#end + length), this.#limit));
    this.#storage.set(storage);
    wipe(storage);
  }
}

/** Wipes the config, of which the state keeps its own copy. */
export function startState(spec: HashSpec, config: Config): HashState {
  let session: Session | undefined;
  try {
    session = openSession(spec, config, true);
    session.init();
    const { position, chain, pending } = session.unload();
    return new HashState(spec, {
      position,
      chain,
      pending,
      config,
      isSqueezing: false,
      bytesHashed: 0,
    });
  } finally {
    session?.close();
    wipeValues(config.values);
  }
}

export function restoreState(spec: HashSpec, saved: unknown): HashState {
  return new HashState(spec, readSnapshot(spec, saved));
}
