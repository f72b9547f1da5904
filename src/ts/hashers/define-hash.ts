import { optionsOf, refuseExtra, unlessFromLoop } from '../common/arguments.js';
import { type Bytes, EMPTY, type Input, messageFrom } from '../common/bytes.js';
import { wrongType } from '../common/errors.js';
import { readInteger } from '../common/options.js';
import { readConfig, wipeValues } from '../hash-driver/checked-options.js';
import { digestOf } from '../hash-driver/digest.js';
import {
  type Config,
  type HashFacts,
  type HashSpec,
  MAX_LENGTH,
  toSpec,
} from '../hash-driver/facts.js';
import { CheckedHasher } from './hasher.js';
import type { Snapshot } from './saved-state.js';
import { HashState, restoreState, startState } from './state.js';
import type { Hash, Hasher, NoOptions, Xof } from './types.js';

const specs = /* @__PURE__ */ new WeakMap<object, HashSpec>();

/** The facts behind one of this library's hashes. */
export function specOf(call: string, hash: unknown): HashSpec {
  const spec = specs.get(hash as object);
  if (!spec)
    throw wrongType(call, 'hash', "one of hashlanes' hash functions, such as sha256", hash);
  return spec;
}

/** Refuses a hash of tuples, for a call that joins pieces of input as it likes. */
export function checkTakesMessage(call: string, { name, frame }: HashSpec): void {
  if (frame) throw new TypeError(`${call}: ${name} hashes a tuple, and not one message`);
}

/** `specOf`, which refuses a hash of tuples. */
export function messageSpecOf(call: string, hash: unknown): HashSpec {
  const spec = specOf(call, hash);
  checkTakesMessage(call, spec);
  return spec;
}

/** `messageSpecOf`, for a call whose result must withstand an attacker. */
export function secureSpecOf(call: string, hash: unknown): HashSpec {
  const spec = messageSpecOf(call, hash);
  if (spec.isChecksum)
    throw new TypeError(`${call}: ${spec.name} is a checksum, which stops no attacker`);
  return spec;
}

/** The kernel's config starts as zeros, so if no option has a value, none need be written. */
function withoutBlanks(config: Config): Config {
  return config.values.some((value) => value && value !== EMPTY)
    ? config
    : { ...config, values: [] };
}

/** Makes the public function of a hash, with any `methods` of its own. Nothing is compiled until it is used. */
export function defineHash<
  Options = NoOptions,
  Instance extends Hasher = Hasher,
  Methods = unknown,
>(
  facts: HashFacts,
  methods?: Methods,
  HasherClass: new (state: HashState) => Hasher = CheckedHasher,
): Hash<Options, Instance> & Methods {
  const spec = toSpec(facts);
  const { name, outputLength, blockLength } = spec;

  // For a short message, reading even no options would take a quarter of the time. There is no secret
  // among the defaults, so a wipe leaves them as they are.
  let defaults: Config | undefined;

  function hash(input: Input, given?: unknown, extra?: unknown): Bytes {
    const options = optionsOf(name, given, extra);
    if (spec.hashOnce) return spec.hashOnce(spec, input, options);
    if (options === undefined) {
      defaults ??= withoutBlanks(readConfig(name, spec, undefined));
      return digestOf(spec, defaults, messageFrom(name, 'input', input));
    }
    const config = readConfig(name, spec, options);
    try {
      return digestOf(spec, config, messageFrom(name, 'input', input));
    } finally {
      wipeValues(config.values);
    }
  }

  // Without options every hasher begins alike, which spares it a trip into the kernel.
  let start: Snapshot | undefined;

  function create(options?: unknown, extra?: unknown): Hasher {
    const call = `${name}.create`;
    refuseExtra(call, unlessFromLoop(extra));
    if (options !== undefined)
      return new HasherClass(startState(spec, readConfig(call, spec, options)));
    start ??= startState(spec, readConfig(call, spec, undefined)).snapshot();
    return new HasherClass(new HashState(spec, start));
  }

  function restore(saved: unknown, extra?: unknown): Hasher {
    refuseExtra(`${name}.restore`, unlessFromLoop(extra));
    return new HasherClass(restoreState(spec, saved));
  }

  specs.set(hash, spec);
  Object.defineProperty(hash, 'name', { value: name });
  return Object.freeze(
    Object.assign(hash, { outputLength, blockLength, create, restore }, methods),
  ) as unknown as Hash<Options, Instance> & Methods;
}

class CheckedXofHasher extends CheckedHasher<HashState> {
  squeeze(length: number, extra?: unknown): Bytes {
    const state = this.unfinished('squeeze');
    const call = `${state.name}.squeeze`;
    refuseExtra(call, unlessFromLoop(extra));
    const checked = readInteger(call, 'length', length, [0, MAX_LENGTH]);
    return this.changing(() => state.squeeze(checked));
  }
}

/** `defineHash` for an extendable-output function, whose hashers have `squeeze`. */
export function defineXof<Options>(facts: HashFacts): Xof<Options> {
  return defineHash({ ...facts, isExtendable: true }, undefined, CheckedXofHasher);
}
