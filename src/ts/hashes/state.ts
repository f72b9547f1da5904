import { allocate, type Bytes, wipe } from '../common/bytes.js';
import { copyKept, wipeValues } from './config.js';
import { openSession } from './open-session.js';
import { readSnapshot, type Snapshot, writeSnapshot } from './saved-state.js';
import type { Midstate, Session } from './session.js';
import { type Config, type HashSpec, pendingLimitOf } from './spec.js';

/** Room for pending input starts at this size at most, so that open hashers stay small. */
const FIRST_PENDING_BYTES = 256;

/** A hash in progress, held in JavaScript between calls. Its callers check the arguments. */
export class HashState implements Snapshot {
  readonly name: string;
  readonly spec: HashSpec;
  config: Config;
  isSqueezing: boolean;
  bytesHashed: number | undefined;
  position!: number;
  /** The kernel's state, then the pending input. One buffer, since making one takes as long as a block. */
  #storage: Bytes;
  #end = 0;

  /** Copies the snapshot. */
  constructor(spec: HashSpec, snapshot: Snapshot) {
    const room = Math.min(pendingLimitOf(spec), FIRST_PENDING_BYTES);
    this.name = spec.name;
    this.spec = spec;
    this.isSqueezing = snapshot.isSqueezing;
    this.bytesHashed = snapshot.bytesHashed;
    this.#storage = allocate(spec.name, snapshot.config.stateLength + room);
    this.config = copyKept(spec, snapshot.config, false);
    this.store(snapshot);
  }

  /** A view, good until the next change. So is `pending`. */
  get chain(): Uint8Array {
    return this.#storage.subarray(0, this.config.stateLength);
  }

  get pending(): Uint8Array {
    return this.#storage.subarray(this.config.stateLength, this.#end);
  }

  clone(): this {
    return new HashState(this.spec, this) as this;
  }

  save(): Bytes {
    return writeSnapshot(this.spec, this);
  }

  update(input: Uint8Array): void {
    const { frame } = this.spec;
    if (frame) this.#absorb(frame(input.length));
    this.#absorb(input);
    if (this.bytesHashed !== undefined) this.bytesHashed += input.length;
  }

  #absorb(input: Uint8Array): void {
    if (this.#end + input.length < this.config.stateLength + pendingLimitOf(this.spec))
      this.#append(input);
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
    const output = this.squeeze(this.config.outputLength);
    wipe(this.#storage);
    return output;
  }

  /** Takes the state into the kernel and back. If `use` throws, the state stays as it was. */
  inKernel<Result>(needsByteOptions: boolean, use: (session: Session) => Result): Result {
    const session = openSession(this.spec, this.config, needsByteOptions);
    try {
      session.load(this);
      const result = use(session);
      this.store(session.unload());
      return result;
    } finally {
      session.close();
    }
  }

  wipe(): void {
    wipe(this.#storage);
    wipeValues(this.config.values);
  }

  /** Takes copies of these in place of its own. They must not be views of its own. */
  store({ position, chain, pending }: Midstate): void {
    this.#storage.fill(0, 0, this.#end);
    this.position = position;
    this.#end = 0;
    this.#append(chain);
    this.#append(pending);
  }

  #append(input: Uint8Array): void {
    const storage = this.#storage;
    const end = this.#end + input.length;
    if (end > storage.length) {
      this.#storage = allocate(
        this.name,
        Math.min(2 * end, this.config.stateLength + pendingLimitOf(this.spec)),
      );
      this.#storage.set(storage);
      wipe(storage);
    }
    this.#storage.set(input, this.#end);
    this.#end = end;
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
