// HMAC of RFC 2104, over any of the hashes.
import { refuseExtra } from '../common/arguments.js';
import { allocate, type Bytes, type Input, wipe, withBytes } from '../common/bytes.js';
import { readConfig, wipeValues } from './config.js';
import { secureSpecOf } from './define.js';
import { invalidState, seal, unseal } from './envelope.js';
import { CheckedHasher, type Engine } from './hasher.js';
import { digestOf } from './open-session.js';
import { maxSavedLength } from './saved-state.js';
import type { HashSpec } from './spec.js';
import { type HashState, restoreState, startState } from './state.js';
import type { Hash, Hasher, OptionsArgument } from './types.js';

const INNER_PAD = 0x36;
const OUTER_PAD = 0x5c;

const nameOf = (spec: HashSpec) => `hmac(${spec.name})`;

class HmacState implements Engine {
  readonly name: string;
  readonly isSqueezing = false;
  readonly inner: HashState;
  private readonly outer: HashState;

  constructor(inner: HashState, outer: HashState) {
    this.name = nameOf(inner.spec);
    this.inner = inner;
    this.outer = outer;
  }

  /** The inner hash has had a block of the key before the message. */
  get bytesHashed(): number | undefined {
    const { bytesHashed, spec } = this.inner;
    return bytesHashed && bytesHashed - spec.blockLength;
  }

  update(input: Uint8Array): void {
    this.inner.update(input);
  }

  digest(): Bytes {
    const innerDigest = this.inner.digest();
    this.outer.update(innerDigest);
    wipe(innerDigest);
    return this.outer.digest();
  }

  wipe(): void {
    this.inner.wipe();
    this.outer.wipe();
  }

  clone(): this {
    return new HmacState(this.inner.clone(), this.outer.clone()) as this;
  }

  save(): Bytes {
    const halves = [this.inner.save(), this.outer.save()];
    const saved = seal(this.name, 1, halves);
    wipe(...halves);
    return saved;
  }
}

export function startHmac(call: string, hash: unknown, key: unknown, options?: unknown): HmacState {
  const spec = secureSpecOf(call, hash);
  const config = readConfig(call, spec, options);
  const block = allocate(call, spec.blockLength);

  function pad(state: HashState, byte: number): void {
    for (let i = 0; i < block.length; i++) block[i] = (block[i] ?? 0) ^ byte;
    state.update(block);
  }

  try {
    if (config.outputLength > block.length) {
      const rule = `at most ${spec.name}'s block length, ${block.length}`;
      throw new RangeError(`${call}: outputLength must be ${rule}, got ${config.outputLength}`);
    }
    withBytes(call, 'key', key, (bytes) => {
      const digest = bytes.length > block.length ? digestOf(spec, config, bytes) : undefined;
      block.set(digest ?? bytes);
      wipe(digest);
    });
    const inner = startState(spec, config);
    const outer = inner.clone();
    pad(inner, INNER_PAD);
    pad(outer, INNER_PAD ^ OUTER_PAD);
    return new HmacState(inner, outer);
  } finally {
    wipe(block);
    wipeValues(config.values);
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
    // The message last, since a getter among the options could detach or shrink it.
    const state = startHmac('hmac', hash, key, options);
    try {
      withBytes('hmac', 'message', message, (bytes) => state.update(bytes));
      return state.digest();
    } finally {
      state.wipe();
    }
  }

  function create(hash: unknown, key: Input, options?: unknown, extra?: unknown): Hasher {
    refuseExtra('hmac.create', extra);
    return new CheckedHasher(startHmac('hmac.create', hash, key, options));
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
