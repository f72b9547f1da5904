import scalar from '../../../wasm/rfsb509.scalar.wasm';
import simd from '../../../wasm/rfsb509.simd.wasm';
import { allocate, type Bytes, type Input, viewOf, wipe } from '../common/bytes.js';
import { wrongType } from '../common/errors.js';
import { readInteger } from '../common/options.js';
import { type Config, readConfig } from '../hashes/config.js';
import { defineHash, specOf } from '../hashes/define.js';
import { openSession, type Session } from '../hashes/session.js';

export interface RfsbOptions {
  /** Reads the whole table for each byte, so that no address depends on the input. Same result, far slower. */
  constantTime?: boolean | undefined;
}

/** The claim that `rfsb509Compress(block)` is `output`. */
export interface RfsbClaim {
  block: Input;
  output: Input;
}

/**
 * RFSB-509 with its SHA-256 output filter, as in eBASH. It is in no standard and has had little
 * study. We know of no practical attack, but later work lowered the cost of the best ones, so its
 * designers' security level is only a claim. Not constant-time without `constantTime`. Use `kt128`.
 */
export const rfsb509 = /* @__PURE__ */ defineHash<RfsbOptions>({
  name: 'rfsb509',
  kernel: { scalar, simd },
  options: [{ name: 'constantTime', isFlag: true }],
  outputLength: 32,
  blockLength: 48,
  stateLength: 64,
});

const BLOCK_BYTES = 112;
const OUTPUT_BYTES = 64;

// The operations of src/c/rfsb/rfsb.c.
const COMPRESS = 0;
const UPDATE = 1;
const COUNT_CLAIMS = 2;
const CHECK_BATCH = 3;

/** A block, an output and a mask of 16 bytes. */
const CLAIM_BYTES = 192;
const MASK_AT = 176;
const CLAIMS_AT_ONCE = 256;

let defaults: Config | undefined;

function inKernel<Result>(
  call: string,
  options: unknown,
  use: (session: Session) => Result,
): Result {
  const spec = specOf(call, rfsb509);
  defaults ??= readConfig(call, spec, undefined);
  const session = openSession(
    spec,
    options === undefined ? defaults : readConfig(call, spec, options),
    false,
  );
  try {
    return use(session);
  } finally {
    session.close();
  }
}

function bytesOf(call: string, name: string, value: unknown, length?: number): Uint8Array {
  const bytes =
    typeof value === 'string' ? new TextEncoder().encode(value) : viewOf(call, name, value);
  if (length === undefined || bytes.length === length) return bytes;
  throw new RangeError(
    `${call}: ${name} must be exactly ${length} bytes long, got ${bytes.length}`,
  );
}

/**
 * RFSB-509's compression function, from 112 bytes to 509 bits in 64 bytes. It is linear in the table
 * entries that it selects, so it is no random oracle, MAC or key derivation function: use `kt128` or
 * `kmac128` for those. Not constant-time without `constantTime`.
 */
export function rfsb509Compress(block: Input, options?: RfsbOptions): Bytes {
  const call = 'rfsb509Compress';
  return inKernel(call, options, (session) => {
    session.write(bytesOf(call, 'block', block, BLOCK_BYTES));
    session.operate(COMPRESS);
    return session.read(OUTPUT_BYTES);
  });
}

/**
 * What `rfsb509Compress` gives once the block's bytes from `position` on change from `oldBytes` to
 * `newBytes`, given its earlier `output`. It cannot tell whether `oldBytes` are right, and does not
 * work on digests of `rfsb509`. Not constant-time; see {@link rfsb509Compress} for its standing.
 */
export function rfsb509Update(
  output: Input,
  position: number,
  oldBytes: Input,
  newBytes: Input,
): Bytes {
  const call = 'rfsb509Update';
  const earlier = bytesOf(call, 'output', output, OUTPUT_BYTES);
  if ((earlier[OUTPUT_BYTES - 1] ?? 0) > 0x1f) {
    throw new RangeError(`${call}: output must have 509 bits, but one of its top three is set`);
  }
  const before = bytesOf(call, 'oldBytes', oldBytes);
  if (before.length > BLOCK_BYTES) {
    throw new RangeError(
      `${call}: oldBytes must be at most ${BLOCK_BYTES} bytes long, got ${before.length}`,
    );
  }
  const after = bytesOf(call, 'newBytes', newBytes, before.length);
  readInteger(call, 'position', position, [0, BLOCK_BYTES - before.length]);

  return inKernel(call, undefined, (session) => {
    session.write(earlier);
    session.write(before);
    session.write(after);
    session.operate(UPDATE, position);
    return session.read(OUTPUT_BYTES);
  });
}

/** Copies the claims, with room for their masks. No code of the caller's runs after this. */
function packClaims(call: string, claims: Iterable<RfsbClaim>): Bytes {
  if (typeof claims !== 'object' || typeof claims?.[Symbol.iterator] !== 'function') {
    throw wrongType(call, 'claims', 'an iterable of { block, output }', claims);
  }
  const list = [...claims];
  const packed = allocate(call, list.length * CLAIM_BYTES);
  list.forEach((claim, i) => {
    try {
      if (typeof claim !== 'object' || claim === null)
        throw wrongType(call, 'a claim', 'an object', claim);
      packed.set(bytesOf(call, 'block', claim.block, BLOCK_BYTES), i * CLAIM_BYTES);
      packed.set(
        bytesOf(call, 'output', claim.output, OUTPUT_BYTES),
        i * CLAIM_BYTES + BLOCK_BYTES,
      );
    } catch (error) {
      if (error instanceof Error && error.message.startsWith(call))
        error.message += ` (claim ${i})`;
      throw error;
    }
  });
  return packed;
}

/**
 * Whether every claim is true, by a randomised test that a batch with any false claim passes with
 * probability at most 2^-128. It does not say which claim is false, and pays only for many thousands.
 * Not constant-time; see {@link rfsb509Compress} for its standing.
 */
export function rfsb509VerifyBatch(claims: Iterable<RfsbClaim>): boolean {
  const call = 'rfsb509VerifyBatch';
  const packed = packClaims(call, claims);
  const masks = new Uint8Array(16 * CLAIMS_AT_ONCE);
  for (let claim = 0; claim * CLAIM_BYTES < packed.length; claim++) {
    const from = 16 * (claim % CLAIMS_AT_ONCE);
    if (from === 0) crypto.getRandomValues(masks);
    for (let i = 0; i < 16; i++) packed[claim * CLAIM_BYTES + MASK_AT + i] = masks[from + i] ?? 0;
  }

  return inKernel(call, undefined, (session) => {
    for (let at = 0; at < packed.length; at += CLAIMS_AT_ONCE * CLAIM_BYTES) {
      session.write(packed.subarray(at, at + CLAIMS_AT_ONCE * CLAIM_BYTES));
      session.operate(COUNT_CLAIMS);
    }
    wipe(packed, masks);
    return session.operate(CHECK_BATCH) === 1;
  });
}
