// Hashes messages that lie back to back in a buffer, for `hashMany`.
import { allocate, type Bytes, wipe } from '../../common/bytes.js';
import { openSession } from '../../hash-driver/call-session.js';
import type { Config, HashSpec } from '../../hash-driver/facts.js';
import { WINDOW_BYTES } from '../../hash-driver/layout.js';
import type { Session } from '../../hash-driver/session.js';

/** The most input in a batch of several messages: four of a whole window each. */
export const GROUP_BYTES = 262_144;
const GROUP_MESSAGES = 1024;

interface ManyExports {
  hash_many?(
    state: number,
    config: number,
    messages: number,
    lengths: number,
    count: number,
    digests: number,
  ): number;
}

/**
 * Takes messages in order, and fills `output` with their digests. It reads the arrays that it gets
 * while a session is open, so they must be views that the user has never held.
 */
export class DigestWriter {
  /** The most messages in a batch, so that their digests take about a window at most. */
  readonly batchCount: number;
  readonly #spec: HashSpec;
  readonly #config: Config;
  readonly #output: Bytes;
  #written = 0;

  constructor(spec: HashSpec, config: Config, output: Bytes) {
    this.batchCount = Math.min(GROUP_MESSAGES, Math.ceil(WINDOW_BYTES / config.outputLength));
    this.#spec = spec;
    this.#config = config;
    this.#output = output;
  }

  /** One message, of any length. */
  writeOne(message: Uint8Array): void {
    this.#inNewHash((session) => this.#finishWith(session, message));
  }

  writeBatch(messages: Uint8Array, lengths: Uint32Array): void {
    if (lengths.length === 1) this.writeOne(messages);
    if (lengths.length <= 1) return;
    if (!this.#inNewHash((session) => this.#writeInLanes(session, messages, lengths)))
      this.#inNewHash((session) => this.#writeInTurn(session, messages, lengths));
  }

  #inNewHash<Result>(use: (session: Session) => Result): Result {
    const session = openSession(this.#spec, this.#config, true);
    try {
      session.init();
      return use(session);
    } finally {
      session.close();
    }
  }

  /** False if the kernel cannot. The window holds: lengths | digests | messages. */
  #writeInLanes(session: Session, messages: Uint8Array, lengths: Uint32Array): boolean {
    const { hash_many } = session.lend<ManyExports>(0).kernel;
    if (!hash_many) return false;
    const count = lengths.length;
    const messagesAt = lengths.byteLength + count * this.#config.outputLength;
    const { bytes, state, config, window } = session.lend(messagesAt + messages.length);
    const digests = window + lengths.byteLength;
    new Uint32Array(bytes.buffer, window, count).set(lengths);
    bytes.set(messages, window + messagesAt);
    if (!hash_many(state, config, window + messagesAt, window, count, digests)) return false;
    this.#append(bytes.subarray(digests, window + messagesAt));
    return true;
  }

  /** Each message goes on from a copy of the new hash. */
  #writeInTurn(session: Session, messages: Uint8Array, lengths: Uint32Array): void {
    const { position, chain, pending } = session.unload();
    const copy = allocate(this.#spec.name, chain.length + pending.length);
    const start = {
      position,
      chain: copy.subarray(0, chain.length),
      pending: copy.subarray(chain.length),
    };
    start.chain.set(chain);
    start.pending.set(pending);
    try {
      for (let i = 0, at = 0; i < lengths.length; i++) {
        if (i > 0) session.load(start);
        const end = at + (lengths[i] as number);
        this.#finishWith(session, messages.subarray(at, end));
        at = end;
      }
    } finally {
      wipe(copy);
    }
  }

  #finishWith(session: Session, message: Uint8Array): void {
    session.feed(message);
    session.finish();
    const digest = session.squeeze(this.#config.outputLength);
    this.#append(digest);
    digest.fill(0);
  }

  #append(digests: Uint8Array): void {
    this.#output.set(digests, this.#written);
    this.#written += digests.length;
  }
}
