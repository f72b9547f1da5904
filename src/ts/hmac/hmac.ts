// HMAC of RFC 2104, over any of the hashes.
import { refuseExtra } from '../common/arguments.js';
import { type Bytes, type Input, type Message, messageFrom, wipe } from '../common/bytes.js';
import { readConfig, wipeValues } from '../hash-driver/checked-options.js';
import type { Config, HashSpec } from '../hash-driver/facts.js';
import { secureSpecOf } from '../hashers/define-hash.js';
import { invalidState, seal, unseal } from '../hashers/envelope.js';
import { CheckedHasher, type HasherState } from '../hashers/hasher.js';
import { maxSavedLength } from '../hashers/saved-state.js';
import { type HashState, restoreState, startState } from '../hashers/state.js';
import type { Hash, Hasher, OptionsArgument } from '../hashers/types.js';
import { KeyedSession } from './keyed-session.js';

const nameOf = (spec: HashSpec) => `hmac(${spec.name})`;

class HmacState implements HasherState {
  readonly name: string;
  readonly isSqueezing = false;
  readonly inner: HashState;
  readonly #outer: HashState;

  constructor(inner: HashState, outer: HashState) {
    this.name = nameOf(inner.spec);
    this.inner = inner;
    this.#outer = outer;
  }

  /** The inner hash has had a block of the key before the message. */
  get bytesHashed(): number | undefined {
    const { bytesHashed, spec } = this.inner;
    return bytesHashed && bytesHashed - spec.blockLength;
  }

  update(message: Message): void {
    this.inner.update(message);
  }

  digest(): Bytes {
    const innerDigest = this.inner.digest();
    this.#outer.update(innerDigest);
    wipe(innerDigest);
    return this.#outer.digest();
  }

  wipe(): void {
    this.inner.wipe();
    this.#outer.wipe();
  }

  clone(): this {
    return new HmacState(this.inner.clone(), this.#outer.clone()) as this;
  }

  save(): Bytes {
    const halves = [this.inner.save(), this.#outer.save()];
    const saved = seal(this.name, 1, halves);
    wipe(...halves);
    return saved;
  }
}

/** Lends the hash's options to `use`, and wipes them afterwards. */
function withConfig<Result>(
  call: string,
  spec: HashSpec,
  options: unknown,
  use: (config: Config) => Result,
): Result {
  const config = readConfig(call, spec, options);
  try {
    if (config.outputLength <= spec.blockLength) return use(config);
    const rule = `at most ${spec.name}'s block length, ${spec.blockLength}`;
    throw new RangeError(`${call}: outputLength must be ${rule}, got ${config.outputLength}`);
  } finally {
    wipeValues(config.values);
  }
}

function withKey<Result>(
  spec: HashSpec,
  config: Config,
  key: Message,
  use: (session: KeyedSession) => Result,
): Result {
  const session = new KeyedSession(spec, config);
  try {
    session.setKey(key);
    return use(session);
  } finally {
    session.close();
  }
}

function startHmac(spec: HashSpec, config: Config, key: Message): HmacState {
  const [innerBlock, outerBlock] = withKey(spec, config, key, (session) => session.copyBlocks());
  try {
    const inner = startState(spec, config);
    const outer = inner.clone();
    inner.update(innerBlock);
    outer.update(outerBlock);
    // Absorbed now, so that no clone has to hash the key again.
    inner.settle();
    outer.settle();
    return new HmacState(inner, outer);
  } finally {
    wipe(innerBlock, outerBlock);
  }
}

/** The type of `hmac`. */
export interface Hmac {
  /** The HMAC of a message. `options` are those of the hash. Compare tags with `timingSafeEqual`. */
  <Options>(
    hash: Hash<Options>,
    key: Input,
    message: Input,
    ...options: OptionsArgument<NoInfer<Options>>
  ): Bytes;
  /** Starts a hasher whose digest is the HMAC of its input. */
  create<Options>(
    hash: Hash<Options>,
    key: Input,
    ...options: OptionsArgument<NoInfer<Options>>
  ): Hasher;
  /** Resumes from the bytes of `save()`, which are as secret as the key. */
  restore<Options>(hash: Hash<Options>, state: ArrayBufferLike | ArrayBufferView): Hasher;
}

function defineHmac(): Hmac {
  function hmac(
    hash: unknown,
    key: Input,
    message: Input,
    options?: unknown,
    extra?: unknown,
  ): Bytes {
    refuseExtra('hmac', extra);
    const spec = secureSpecOf('hmac', hash);
    // The options first, since a getter among them could detach or shrink the key or the message.
    return withConfig('hmac', spec, options, (config) => {
      const checkedKey = messageFrom('hmac', 'key', key);
      const checked = messageFrom('hmac', 'message', message);
      return withKey(spec, config, checkedKey, (session) => {
        const mac = new Uint8Array(config.outputLength);
        session.compute([checked]);
        session.readMac(mac, 0);
        return mac;
      });
    });
  }

  function create(hash: unknown, key: Input, options?: unknown, extra?: unknown): Hasher {
    const call = 'hmac.create';
    refuseExtra(call, extra);
    const spec = secureSpecOf(call, hash);
    return withConfig(
      call,
      spec,
      options,
      (config) => new CheckedHasher(startHmac(spec, config, messageFrom(call, 'key', key))),
    );
  }

  function restore(hash: unknown, saved: unknown, extra?: unknown): Hasher {
    refuseExtra('hmac.restore', extra);
    const spec = secureSpecOf('hmac.restore', hash);
    const { version, fields } = unseal(nameOf(spec), saved, () => 2, 2 * maxSavedLength(spec));
    if (version !== 1) throw invalidState(nameOf(spec), 'the state has an impossible version');
    const [inner, outer] = fields.map((half) => restoreState(spec, half));
    if (inner && outer && !inner.isSqueezing && !outer.isSqueezing)
      return new CheckedHasher(new HmacState(inner, outer));
    throw invalidState(nameOf(spec), 'the state has an impossible phase');
  }

  return Object.freeze(Object.assign(hmac, { create, restore }));
}

/**
 * HMAC (RFC 2104) over any of the hashes.
 *
 * @example
 * hmac(sha256, key, message);
 * hmac.create(sha256, key).update(a).update(b).digest('hex');
 */
export const hmac: Hmac = /* @__PURE__ */ defineHmac();
