// The functions of NIST SP 800-185. Their constants are the rate, the rounds, and which of its
// functions the kernel is to run: for ParallelHash, 1 is the XOF.
import cshakeKernel from '#hash-kernel/cshake';
import parallelKernel from '#hash-kernel/parallelhash';
import { type Bytes, type Input, withBytes } from '../common/bytes.js';
import { wrongType } from '../common/errors.js';
import { readConfig } from '../hash-driver/checked-options.js';
import { ANY_OUTPUT_LENGTH, type HashFacts, type HashSpec } from '../hash-driver/facts.js';
import { MAX_SPAN_VALUES, SPAN_BYTES } from '../hash-driver/layout.js';
import { integerOption } from '../hash-driver/number-options.js';
import { defineHash, defineXof } from '../hashers/define-hash.js';
import { startState } from '../hashers/state.js';
import type {
  CustomizationOptions,
  Hash,
  Hasher,
  MacOptions,
  Xof,
  XofHasher,
} from '../hashers/types.js';

/** Options of `cshake128` and `cshake256`. */
export interface CshakeOptions extends CustomizationOptions {
  /** Reserved for functions that NIST defines. Default: empty. */
  functionName?: Input | undefined;
}

/** Options of `parallelhash128`, `parallelhash256` and their XOFs. */
export interface ParallelHashOptions extends CustomizationOptions {
  /**
   * The length of a leaf in bytes, which changes the result. The standard has no default; ours is
   * 8,192. `hashStream` uses threads for a power of two from 8,192 to 65,536, and at the 128-bit
   * level for 4,096 too.
   */
  blockSize?: number | undefined;
}

/** A hash of a list of inputs. It cannot be used with `hashStream` or `hmac`. */
export interface TupleHash {
  /** Hashes a list of inputs, and returns its digest. */
  (tuple: readonly Input[], options?: CustomizationOptions): Bytes;
  /** The name of its export, such as `tuplehash128`. */
  readonly name: string;
  /** The default length of a digest, in bytes. */
  readonly outputLength: number;
  /** The length of a block in bytes. */
  readonly blockLength: number;
  /** A hasher to which each `update` adds one whole element. */
  create(options?: CustomizationOptions): Hasher;
  /** Resumes from the bytes of `save()`. Damaged or foreign state is `INVALID_STATE`. */
  restore(state: ArrayBufferLike | ArrayBufferView): Hasher;
}

// The functions of src/c/keccak/cshake.c.
const CSHAKE = 0;
const KMAC = 1;
const KMAC_XOF = 2;
const TUPLE_HASH = 3;

function common(name: string, rate: number) {
  return { name, blockLength: rate, outputLength: 200 - rate, outputLengths: ANY_OUTPUT_LENGTH };
}

function onCshake(name: string, rate: number, which: number) {
  const constants = [rate, 24, which];
  return { ...common(name, rate), kernel: cshakeKernel, constants, stateLength: 208 };
}

function cshake(name: string, rate: number): Xof<CshakeOptions> {
  return defineXof({
    ...onCshake(name, rate, CSHAKE),
    options: [{ name: 'customization' }, { name: 'functionName' }],
  });
}

/** The XOF forms differ from the others only in that they hash in no length. */
function define<Options, Instance extends Hasher>(
  isXof: boolean,
  facts: HashFacts,
): Hash<Options, Instance> {
  return isXof ? (defineXof(facts) as Hash<unknown> as Hash<Options, Instance>) : defineHash(facts);
}

function kmac<Instance extends Hasher>(
  name: string,
  rate: number,
  isXof = false,
): Hash<MacOptions, Instance> {
  return define(isXof, {
    ...onCshake(name, rate, isXof ? KMAC_XOF : KMAC),
    options: [{ name: 'customization' }, { name: 'key', isRequired: true }],
  });
}

/** The standard's left_encode of an element's length in bits. */
function encodeLength(length: number): Uint8Array {
  const digits = [];
  for (let bits = 8 * length; bits > 0 || digits.length === 0; bits = Math.floor(bits / 256))
    digits.unshift(bits % 256);
  return Uint8Array.of(digits.length, ...digits);
}

function hashTuple(spec: HashSpec, tuple: unknown, options: unknown): Bytes {
  const { name } = spec;
  if (!Array.isArray(tuple))
    throw wrongType(name, 'input', 'an array of strings, ArrayBuffers or views', tuple);
  const state = startState(spec, readConfig(name, spec, options));
  try {
    for (const [i, element] of tuple.entries())
      withBytes(name, `input[${i}]`, element, (bytes) => state.update(bytes));
    return state.digest();
  } finally {
    state.wipe();
  }
}

function tupleHash(name: string, rate: number): TupleHash {
  return defineHash<CustomizationOptions>({
    ...onCshake(name, rate, TUPLE_HASH),
    options: [{ name: 'customization' }],
    frame: encodeLength,
    addsBytes: true,
    hashOnce: hashTuple,
  }) as unknown as TupleHash;
}

/** Whether a span of src/c/hash.h is whole leaves, whose chaining values fit the room for them. */
function fitsSpan(blockSize: number, chainingLength: number): boolean {
  const leaves = SPAN_BYTES / blockSize;
  return Number.isInteger(leaves) && leaves * chainingLength <= MAX_SPAN_VALUES;
}

function parallelHash<Instance extends Hasher>(
  name: string,
  rate: number,
  isXof = false,
): Hash<ParallelHashOptions, Instance> {
  return define(isXof, {
    ...common(name, rate),
    kernel: parallelKernel,
    constants: [rate, 24, +isXof],
    options: [integerOption('blockSize', [1, 0xffff_ffff], 8192), { name: 'customization' }],
    stateLength: 400,
    stride: 16_384,
    isTree: ([blockSize]) => fitsSpan(blockSize as number, 200 - rate),
  });
}

/** cSHAKE128 (NIST SP 800-185): SHAKE128 with a customization. 32 bytes by default. */
export const cshake128 = /* @__PURE__ */ cshake('cshake128', 168);
/** cSHAKE256 (NIST SP 800-185): SHAKE256 with a customization. 64 bytes by default. */
export const cshake256 = /* @__PURE__ */ cshake('cshake256', 136);

/** KMAC128 (NIST SP 800-185). The length, 32 bytes by default, is hashed in: this is not KMACXOF. */
export const kmac128 = /* @__PURE__ */ kmac('kmac128', 168);
/** KMAC256 (NIST SP 800-185). The length, 64 bytes by default, is hashed in: this is not KMACXOF. */
export const kmac256 = /* @__PURE__ */ kmac('kmac256', 136);

/**
 * KMACXOF128 (NIST SP 800-185), with output of any length; 32 bytes by default. A short tag is the
 * start of a longer one, so a verifier must fix the length itself.
 */
export const kmacxof128 = /* @__PURE__ */ kmac<XofHasher>('kmacxof128', 168, true);
/** KMACXOF256 (NIST SP 800-185): as `kmacxof128`, at the 256-bit level. 64 bytes by default. */
export const kmacxof256 = /* @__PURE__ */ kmac<XofHasher>('kmacxof256', 136, true);

/**
 * TupleHash128 (NIST SP 800-185), which hashes a list so that `['ab', 'c']` and `['a', 'bc']`
 * differ. The length, 32 bytes by default, is hashed in.
 *
 * @example
 * tuplehash128([user, path]);
 * tuplehash128.create().update(user).update(path).digest(); // The same.
 */
export const tuplehash128 = /* @__PURE__ */ tupleHash('tuplehash128', 168);
/** TupleHash256 (NIST SP 800-185): as `tuplehash128`, at the 256-bit level. 64 bytes by default. */
export const tuplehash256 = /* @__PURE__ */ tupleHash('tuplehash256', 136);

/** ParallelHash128 (NIST SP 800-185). The length, 32 bytes by default, is hashed in. */
export const parallelhash128 = /* @__PURE__ */ parallelHash('parallelhash128', 168);
/** ParallelHash256 (NIST SP 800-185). The length, 64 bytes by default, is hashed in. */
export const parallelhash256 = /* @__PURE__ */ parallelHash('parallelhash256', 136);

/** ParallelHashXOF128 (NIST SP 800-185), with output of any length; 32 bytes by default. */
export const parallelhashxof128 = /* @__PURE__ */ parallelHash<XofHasher>(
  'parallelhashxof128',
  168,
  true,
);
/** ParallelHashXOF256 (NIST SP 800-185), with output of any length; 64 bytes by default. */
export const parallelhashxof256 = /* @__PURE__ */ parallelHash<XofHasher>(
  'parallelhashxof256',
  136,
  true,
);
