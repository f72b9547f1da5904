// What a call for files and streams feeds: a hash, a hasher, or an array of them.
import { type Bytes, wipe } from '../common/bytes.js';
import { wrongType } from '../common/errors.js';
import { toConfig, wipeValues } from '../hash-driver/checked-options.js';
import { MIN_PLATFORM_BYTES, startOnPlatform } from '../hash-driver/digest.js';
import type { Config, GivenOptions, HashSpec } from '../hash-driver/facts.js';
import { checkTakesMessage, specOf } from '../hashers/define-hash.js';
import { CheckedHasher, type HasherState } from '../hashers/hasher.js';
import { type HashState, startState } from '../hashers/state.js';
import type { Hasher, PlainHash } from '../hashers/types.js';
import type { PlatformHash } from '../platform/types.js';

/** A hasher, or any hashes and hashers that share one pass over the input. */
export type HashTargets = Hasher | readonly (PlainHash | Hasher)[];

/** A digest for each of `Targets`, in the same shape. */
export type Digests<Targets> = Targets extends readonly unknown[]
  ? { -readonly [Index in keyof Targets]: Bytes }
  : Bytes;

/** The kinds of target that a call takes. */
type Accepted = 'hashes' | 'hashers' | 'hashes and hashers';

interface Member {
  readonly state: HasherState;
  readonly spec: HashSpec;
  wipe(): void;
  /** For a hasher: opens it again, or closes it for good with this reason. */
  readonly giveBack?: (refusal?: string) => void;
  /** The platform's hash, if that takes the input in place of the state. */
  onPlatform?: PlatformHash | undefined;
  /** Set if a worker has computed the digest. */
  digest?: Bytes;
}

const stateOf = ({ state }: Member) => state.inner ?? (state as HashState);

function memberOf(state: HasherState): Member {
  return { state, spec: (state.inner ?? (state as HashState)).spec, wipe: () => state.wipe() };
}

/** Starts its state only when that is needed, so that thousands of calls at once cost a page little. */
class NewHash implements Member {
  readonly spec: HashSpec;
  readonly #config: Config;
  #state: HashState | undefined;

  constructor(spec: HashSpec, config: Config) {
    this.spec = spec;
    this.#config = config;
  }

  get state(): HashState {
    this.#state ??= startState(this.spec, this.#config);
    return this.#state;
  }

  wipe(): void {
    this.#state?.wipe();
    wipeValues(this.#config.values);
  }
}

function join(call: string, target: unknown, given: GivenOptions, accepted: Accepted): Member {
  if (target instanceof CheckedHasher) {
    if (accepted === 'hashes') throw new TypeError(`${call}: takes hashes, and no hasher`);
    const { state, giveBack } = CheckedHasher.lend(target, call);
    return { ...memberOf(state), giveBack };
  }
  if (accepted === 'hashers')
    throw wrongType(call, 'hasher', 'a hasher, such as sha256.create()', target);
  const spec = specOf(call, target);
  return new NewHash(spec, toConfig(call, spec, given));
}

/** The hashes of one call. Meanwhile its hashers refuse any other use, which would corrupt them. */
export class Targets {
  readonly #call: string;
  readonly #isArray: boolean;
  readonly #members: Member[];

  constructor(call: string, isArray: boolean, members: Member[]) {
    this.#call = call;
    this.#isArray = isArray;
    this.#members = members;
  }

  static open(
    call: string,
    target: unknown,
    given: GivenOptions,
    accepted: Accepted = 'hashes and hashers',
  ): Targets {
    const isArray = Array.isArray(target);
    const targets = new Targets(call, isArray, []);
    try {
      for (const one of isArray ? target : [target])
        targets.#members.push(join(call, one, isArray ? {} : given, accepted));
      if (targets.#members.length === 0)
        throw new RangeError(`${call}: the array of hashes is empty`);
      for (const { spec } of targets.#members) checkTakesMessage(call, spec);
      return targets;
    } catch (error) {
      targets.release();
      throw error;
    }
  }

  /** The states that take the input. */
  get states(): HashState[] {
    return this.#members.filter(({ onPlatform }) => !onPlatform).map(stateOf);
  }

  /** The platform's hashes that take the input. */
  get platformHashes(): PlatformHash[] {
    return this.#members.flatMap(({ onPlatform }) => onPlatform ?? []);
  }

  /** The specs of `platformHashes`, in the same order. */
  get platformSpecs(): HashSpec[] {
    return this.#members.filter(({ onPlatform }) => onPlatform).map((member) => member.spec);
  }

  /** Every hash in order, as the platform's spec or the kernel's state. */
  get hashes(): (HashSpec | HashState)[] {
    return this.#members.map((member) => (member.onPlatform ? member.spec : stateOf(member)));
  }

  /**
   * Before any input, hands over to the platform the hashes that it has. A hasher stays in its kernel,
   * since it has had input or may be saved.
   */
  preferPlatform(inputLength = Infinity): void {
    if (inputLength < MIN_PLATFORM_BYTES) return;
    for (const member of this.#members)
      if (!member.giveBack) member.onPlatform = startOnPlatform(member.spec);
  }

  /** Takes what a worker has computed in place of `platformHashes`. */
  takePlatformDigests(digests: readonly Bytes[]): void {
    for (const [i, member] of this.#members.filter(({ onPlatform }) => onPlatform).entries())
      member.digest = digests[i] as Bytes;
  }

  clone(): Targets {
    return new Targets(
      this.#call,
      this.#isArray,
      this.#members.map(({ state }) => memberOf(state.clone())),
    );
  }

  digests(): Bytes | Bytes[] {
    const digests = this.#members.map((member) => {
      const { onPlatform, digest } = member;
      member.onPlatform = undefined;
      return digest ?? (onPlatform ?? member.state).digest();
    });
    return this.inShape(digests);
  }

  /** The digests as the hashes were given: in an array or not. */
  inShape(digests: Bytes[]): Bytes | Bytes[] {
    return this.#isArray ? digests : (digests[0] as Bytes);
  }

  /** Gives the hashers back as they are. */
  release(): void {
    for (const member of this.#members.splice(0)) {
      if (member.giveBack) member.giveBack();
      else member.wipe();
    }
  }

  /** Wipes every state and finishes the hashers, whether or not their digests were taken. */
  close(): void {
    for (const member of this.#members.splice(0)) {
      member.wipe();
      wipe(member.onPlatform?.digest());
      member.giveBack?.(`cannot follow ${this.#call}()`);
    }
  }
}
