// HMAC inside one session of a kernel. The key's blocks lie in the session's scratch room, which is
// wiped with it, so that no call needs a buffer for them.
//
//   inner block | outer block | inner digest | MAC
import { allocate, type Bytes, type Message, wipe, withBytes } from '../common/bytes.js';
import { encodeTextInto, roomForText } from '../common/text.js';
import { openSession } from '../hash-driver/call-session.js';
import { startOnPlatform, suitsPlatform } from '../hash-driver/digest.js';
import type { Config, HashSpec } from '../hash-driver/facts.js';
import type { Session } from '../hash-driver/session.js';

const INNER_PAD = 0x3636_3636;
const OUTER_PAD = 0x5c5c_5c5c;

const NO_PIECES: readonly Message[] = [];

/** The caller closes the session, and runs no one else's code until then. */
export class KeyedSession {
  readonly #spec: HashSpec;
  readonly #session: Session;
  readonly #bytes: Bytes;
  readonly #macLength: number;
  readonly #inner: number;
  readonly #outer: number;
  readonly #mac: number;

  constructor(spec: HashSpec, config: Config) {
    const blockRoom = 4 * Math.ceil(spec.blockLength / 4);
    this.#spec = spec;
    this.#macLength = config.outputLength;
    this.#session = openSession(spec, config, true, 4 * blockRoom);
    this.#bytes = this.#session.workspace.memory.bytes;
    this.#inner = this.#session.scratch;
    this.#outer = this.#inner + blockRoom;
    this.#mac = this.#inner + 3 * blockRoom;
  }

  setKey(key: Message): void {
    const { name, blockLength } = this.#spec;
    if (typeof key !== 'string') this.#writeKey(key);
    else if (roomForText(key) <= blockLength) encodeTextInto(key, this.#bytes, this.#inner);
    else withBytes(name, 'key', key, (bytes) => this.#writeKey(bytes));
    this.#addPads();
  }

  /** A key that is longer than a block is hashed first. */
  #writeKey(key: Uint8Array): void {
    if (key.length > this.#spec.blockLength) this.#hash(this.#inner, 0, 0, [key]);
    else this.#bytes.set(key, this.#inner);
  }

  /** Takes the last MAC for the key. */
  rekey(): void {
    this.#bytes.copyWithin(this.#inner, this.#mac, this.#mac + (this.#outer - this.#inner));
    this.#addPads();
  }

  #addPads(): void {
    const { words } = this.#session.workspace.memory;
    const [inner, outer] = [this.#inner >>> 2, this.#outer >>> 2];
    for (let i = 0; i < outer - inner; i++) {
      const word = words[inner + i] as number;
      words[inner + i] = word ^ INNER_PAD;
      words[outer + i] = word ^ OUTER_PAD;
    }
  }

  /** Copies of the two blocks, for the caller to wipe. */
  copyBlocks(): [inner: Bytes, outer: Bytes] {
    const { name, blockLength } = this.#spec;
    const copyAt = (start: number) => {
      const block = allocate(name, blockLength);
      block.set(this.#bytes.subarray(start, start + blockLength));
      return block;
    };
    return [copyAt(this.#inner), copyAt(this.#outer)];
  }

  /** Computes the MAC of the pieces together. */
  compute(pieces: readonly Message[]): void {
    const { blockLength } = this.#spec;
    const innerDigest = this.#outer + blockLength;
    this.#hash(innerDigest, this.#inner, this.#inner + blockLength, pieces);
    this.#hash(this.#mac, this.#outer, innerDigest + this.#macLength, NO_PIECES);
  }

  /** Writes to `target` the digest of the scratch room from `start` to `end`, and then of the pieces. */
  #hash(target: number, start: number, end: number, pieces: readonly Message[]): void {
    const onPlatform = suitsPlatform(this.#spec, pieces) && startOnPlatform(this.#spec);
    if (onPlatform) {
      onPlatform.update(this.#bytes.subarray(start, end));
      for (const piece of pieces) withBytes(this.#spec.name, 'input', piece, onPlatform.update);
      const digest = onPlatform.digest();
      this.#bytes.set(digest, target);
      wipe(digest);
      return;
    }
    const session = this.#session;
    session.restart();
    session.feedScratch(start, end);
    for (const piece of pieces) session.feedMessage(piece);
    session.finish();
    session.squeezeToScratch(target, this.#macLength);
  }

  /** Copies as much of the last MAC as fits into `output`, from `at` on. */
  readMac(output: Bytes, at: number): void {
    const length = Math.min(this.#macLength, output.length - at);
    for (let i = 0; i < length; i++) output[at + i] = this.#bytes[this.#mac + i] as number;
  }

  close(): void {
    this.#session.close();
  }
}
