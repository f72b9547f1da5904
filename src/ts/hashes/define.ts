import { type Bytes, type Input, withBytes } from '../common/bytes.js';
import { wrongType } from '../common/errors.js';
import { type Config, readConfig, wipeValues } from './config.js';
import { CheckedHasher, CheckedXofHasher } from './hasher.js';
import { openSession } from './session.js';
import { type HashFacts, type HashSpec, toSpec } from './spec.js';
import { type HashState, restoreState, startState } from './state.js';
import type { Hash, Hasher, NoOptions } from './types.js';

const specs = /* @__PURE__ */ new WeakMap<object, HashSpec>();

/** The facts behind one of this library's hashes. */
export function specOf(call: string, hash: unknown): HashSpec {
  const spec = specs.get(hash as object);
  if (!spec)
    throw wrongType(call, 'hash', "one of hashlanes' hash functions, such as sha256", hash);
  return spec;
}

/** The state never leaves the kernel. */
export function hashOnce(spec: HashSpec, config: Config, input: Uint8Array): Bytes {
  const session = openSession(spec, config, true);
  try {
    session.init();
    session.feed(input);
    session.finish();
    return session.squeeze(config.outputLength);
  } finally {
    session.close();
  }
}

/** Makes the public function of a hash. Nothing is compiled until it is used. */
export function defineHash<Options = NoOptions, Instance extends Hasher = Hasher>(
  facts: HashFacts,
): Hash<Options, Instance> {
  const spec = toSpec(facts);
  const { name, outputLength, blockLength } = spec;
  const toHasher = (state: HashState) =>
    spec.isExtendable ? new CheckedXofHasher(state) : new CheckedHasher(state);

  // For a short message, reading even no options would take a fifth of the time.
  let defaults: Config | undefined;
  function hashByDefault(bytes: Uint8Array): Bytes {
    defaults ??= readConfig(name, spec, undefined);
    return hashOnce(spec, defaults, bytes);
  }

  function hash(input: Input, options?: unknown): Bytes {
    if (options === undefined) return withBytes(name, 'input', input, hashByDefault);
    const config = readConfig(name, spec, options);
    try {
      return withBytes(name, 'input', input, (bytes) => hashOnce(spec, config, bytes));
    } finally {
      wipeValues(config.values);
    }
  }

  function create(options?: unknown): Hasher {
    return toHasher(startState(spec, readConfig(`${name}.create`, spec, options)));
  }

  const restore = (saved: unknown) => toHasher(restoreState(spec, saved));
  specs.set(hash, spec);
  Object.defineProperty(hash, 'name', { value: name });
  return Object.freeze(
    Object.assign(hash, { outputLength, blockLength, create, restore }),
  ) as unknown as Hash<Options, Instance>;
}
