import { allocate, type Bytes, wipe } from '../common/bytes.js';
import { type Config, copyKept, dropBytes, wipeConfig } from './config.js';
import { readSnapshot, type Snapshot, writeSnapshot } from './saved-state.js';
import { openSession, type Session } from './session.js';
import { type HashSpec, pendingLimitOf } from './spec.js';

/** Room for pending input starts at this size at most, so that open hashers stay small. */
const FIRST_PENDING_BYTES = 256;

/** A hash in progress, held in JavaScript between calls. Its callers check the arguments. */
export class HashState {
  readonly spec: HashSpec;
  config: Config;
  isSqueezing: boolean;
  position: number;
  private pendingLength = 0;
  /** The kernel's state, then the pending input. One buffer, since making one takes as long as a block. */
  private storage: Bytes;

  /** Copies the snapshot. */
  constructor(spec: HashSpec, { config, isSqueezing, position, chain, pending }: Snapshot) {
    this.spec = spec;
    this.config = copyKept(spec.name, spec, config);
    this.isSqueezing = isSqueezing;
    this.position = position;
    this.storage = allocate(
      spec.name,
      config.stateLength + Math.min(pendingLimitOf(spec), FIRST_PENDING_BYTES),
    );
    this.storage.set(chain);
    this.append(pending);
  }

  /** Wipes the config, of which it keeps its own copy. */
  static start(spec: HashSpec, config: Config): HashState {
    let session: Session | undefined;
    try {
      session = openSession(spec, config, true);
      session.init();
      const { stateView: chain, pendingView: pending } = session;
      return new HashState(spec, { config, isSqueezing: false, position: 0, chain, pending });
    } finally {
      session?.close();
      wipeConfig(config);
    }
  }

  static restore(spec: HashSpec, saved: unknown): HashState {
    return new HashState(spec, readSnapshot(spec, saved));
  }

  get name(): string {
    return this.spec.name;
  }

  clone(): this {
    return new HashState(this.spec, this.snapshot()) as this;
  }

  save(): Bytes {
    return writeSnapshot(this.spec, this.snapshot());
  }

  /** Views of this state, good until its next change. */
  private snapshot(): Snapshot {
    const { config, isSqueezing, position, chain, pending } = this;
    return { config, isSqueezing, position, chain, pending };
  }

  update(input: Uint8Array): void {
    if (this.pendingLength + input.length < pendingLimitOf(this.spec)) this.append(input);
    else this.inKernel(false, (session) => session.feed(input));
  }

  /** For a tree with no pending input: takes the next `inputLength` bytes as their chaining values. */
  join(chainingValues: Uint8Array, inputLength: number): void {
    this.inKernel(false, (session) => session.join(chainingValues, inputLength));
  }

  /** Ends the input if it has not ended, and reads the next bytes of output. */
  squeeze(length: number): Bytes {
    const output = this.inKernel(!this.isSqueezing, (session) => {
      if (!this.isSqueezing) session.finish();
      return session.squeeze(length);
    });
    this.isSqueezing = true;
    this.config = dropBytes(this.config); // HopMAC's key is among them.
    return output;
  }

  /** The whole output. The state is wiped. */
  digest(): Bytes {
    const output = this.squeeze(this.config.outputLength);
    this.wipe();
    return output;
  }

  wipe(): void {
    wipe(this.storage);
    wipeConfig(this.config);
  }

  private get chain(): Uint8Array {
    return this.storage.subarray(0, this.config.stateLength);
  }

  private get pending(): Uint8Array {
    return this.storage.subarray(
      this.config.stateLength,
      this.config.stateLength + this.pendingLength,
    );
  }

  /** Takes the state into the kernel and back. If `use` throws, the state stays as it was. */
  private inKernel<Result>(withBytes: boolean, use: (session: Session) => Result): Result {
    const session = openSession(this.spec, this.config, withBytes);
    try {
      session.load(this.chain, this.position);
      if (this.pendingLength > 0) session.feed(this.pending);
      const result = use(session);
      this.position = session.position;
      this.storage.set(session.stateView);
      this.storage.fill(0, this.config.stateLength, this.config.stateLength + this.pendingLength);
      this.pendingLength = 0;
      this.append(session.pendingView);
      return result;
    } finally {
      session.close();
    }
  }

  private append(input: Uint8Array): void {
    const { name } = this.spec;
    const { stateLength } = this.config;
    const end = stateLength + this.pendingLength;
    if (end + input.length > this.storage.length) {
      const larger = allocate(
        name,
        Math.min(2 * (end + input.length), stateLength + pendingLimitOf(this.spec)),
      );
      larger.set(this.storage);
      wipe(this.storage);
      this.storage = larger;
    }
    this.storage.set(input, end);
    this.pendingLength += input.length;
  }
}
