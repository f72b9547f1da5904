import rfsbKernel from '#hash-kernel/rfsb509';
import { refuseExtra, unlessFromLoop } from '../common/arguments.js';
import { allocate, type Bytes, type Input, type Range, wipe, withBytes } from '../common/bytes.js';
import { wrongType } from '../common/errors.js';
import { readInteger } from '../common/options.js';
import { openSession } from '../hash-driver/call-session.js';
import { readConfig } from '../hash-driver/checked-options.js';
import type { Config, Loan } from '../hash-driver/facts.js';
import { flagOption } from '../hash-driver/number-options.js';
import type { OperateExports } from '../hash-driver/session.js';
import { defineHash, specOf } from '../hashers/define-hash.js';

/** Options of `rfsb509` and `rfsb509Compress`. */
export interface RfsbOptions {
  /** Reads the whole table for each byte, so that no address depends on the input. Same result, far slower. */
  constantTime?: boolean | undefined;
}

/** The claim that `rfsb509Compress(block)` is `output`. */
export interface RfsbClaim {
  /** The input: exactly 112 bytes. */
  block: Input;
  /** The output that is claimed for it: exactly 64 bytes. */
  output: Input;
}

/**
 * RFSB-509 with its SHA-256 output filter, as in eBASH. It is in no standard and has had little
 * study. We know of no practical attack, but later work lowered the cost of the best ones, so its
 * designers' security level is only a claim. Not constant-time without `constantTime`. Use `kt128`.
 */
export const rfsb509 = /* @__PURE__ */ defineHash<RfsbOptions>({
  name: 'rfsb509',
  kernel: rfsbKernel,
  options: [/* @__PURE__ */ flagOption('constantTime')],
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

/** A claim is a block, an output and a mask. */
const CLAIM_BYTES = 192;
const MASK_AT = 176;
const MASK_BYTES = 16;
const CLAIMS_AT_ONCE = 256;

type Workspace = Loan<OperateExports>;

function operate(
  { kernel, config, window }: Workspace,
  operation: number,
  length: number,
  argument = 0,
): number {
  return kernel.hash_operate(config, operation, argument, window, length);
}

const readOutput = ({ bytes, window }: Workspace) => bytes.slice(window, window + OUTPUT_BYTES);

let defaults: Config | undefined;

function inKernel<Result>(
  call: string,
  options: unknown,
  length: number,
  use: (space: Workspace) => Result,
): Result {
  const spec = specOf(call, rfsb509);
  defaults ??= readConfig(call, spec, undefined);
  const session = openSession(
    spec,
    options === undefined ? defaults : readConfig(call, spec, options),
    false,
  );
  try {
    return use(session.lend(length));
  } finally {
    session.close();
  }
}

const BLOCK: Range = [BLOCK_BYTES, BLOCK_BYTES];
const OUTPUT: Range = [OUTPUT_BYTES, OUTPUT_BYTES];

/**
 * RFSB-509's compression function, from 112 bytes to 509 bits in 64 bytes. It is linear in the table
 * entries that it selects, so it is no random oracle, MAC or key derivation function: use `kt128` or
 * `kmac128` for those. Not constant-time without `constantTime`.
 */
export function rfsb509Compress(block: Input, options?: RfsbOptions): Bytes;
export function rfsb509Compress(block: Input, options?: RfsbOptions, extra?: unknown): Bytes {
  const call = 'rfsb509Compress';
  refuseExtra(call, extra);
  return inKernel(call, options, BLOCK_BYTES, (space) => {
    withBytes(call, 'block', block, (bytes) => space.bytes.set(bytes, space.window), BLOCK);
    operate(space, COMPRESS, BLOCK_BYTES);
    return readOutput(space);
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
): Bytes;
export function rfsb509Update(
  output: Input,
  position: number,
  oldBytes: Input,
  newBytes: Input,
  extra?: unknown,
): Bytes {
  const call = 'rfsb509Update';
  refuseExtra(call, extra);
  return inKernel(call, undefined, OUTPUT_BYTES + 2 * BLOCK_BYTES, (space) => {
    let written = 0;
    function write(bytes: Uint8Array): number {
      space.bytes.set(bytes, space.window + written);
      written += bytes.length;
      return bytes.length;
    }
    withBytes(call, 'output', output, write, OUTPUT);
    if ((space.bytes[space.window + OUTPUT_BYTES - 1] ?? 0) > 0x1f) {
      throw new RangeError(`${call}: output must have 509 bits, but one of its top three is set`);
    }
    const length = withBytes(call, 'oldBytes', oldBytes, write, [0, BLOCK_BYTES]);
    withBytes(call, 'newBytes', newBytes, write, [length, length]);
    operate(
      space,
      UPDATE,
      written,
      readInteger(call, 'position', position, [0, BLOCK_BYTES - length]),
    );
    return readOutput(space);
  });
}

function packClaim(call: string, claim: RfsbClaim, chunk: Bytes, at: number): void {
  if (typeof claim !== 'object' || claim === null) {
    throw wrongType(call, 'a claim', 'an object', claim);
  }
  withBytes(call, 'block', claim.block, (bytes) => chunk.set(bytes, at), BLOCK);
  withBytes(call, 'output', claim.output, (bytes) => chunk.set(bytes, at + BLOCK_BYTES), OUTPUT);
}

/** Copies each claim as it is yielded, since a generator may refill one buffer for the next. */
function packClaims(call: string, claims: Iterable<RfsbClaim>, chunks: Bytes[]): void {
  if (typeof claims !== 'object' || typeof claims?.[Symbol.iterator] !== 'function') {
    throw wrongType(call, 'claims', 'an iterable of { block, output }', claims);
  }
  let count = 0;
  for (const claim of claims) {
    const place = count % CLAIMS_AT_ONCE;
    if (place === 0) chunks.push(allocate(call, CLAIMS_AT_ONCE * CLAIM_BYTES));
    try {
      packClaim(call, claim, chunks.at(-1) as Bytes, place * CLAIM_BYTES);
    } catch (error) {
      if (error instanceof Error && error.message.startsWith(call))
        error.message += ` (claim ${count})`;
      throw error;
    }
    count++;
  }
  const last = chunks.pop();
  if (last) chunks.push(last.subarray(0, (count % CLAIMS_AT_ONCE || CLAIMS_AT_ONCE) * CLAIM_BYTES));
}

function drawMasks(chunk: Bytes): void {
  const masks = crypto.getRandomValues(new Uint8Array((chunk.length / CLAIM_BYTES) * MASK_BYTES));
  for (let from = 0, to = MASK_AT; from < masks.length; to += MASK_AT) {
    for (let i = 0; i < MASK_BYTES; i++) chunk[to++] = masks[from++] ?? 0;
  }
  wipe(masks);
}

/**
 * Whether every claim is true, by a randomised test that a batch with any false claim passes with
 * probability at most 2^-128. It does not say which claim is false. It beats `rfsb509Compress` on
 * each claim only for tens of thousands of them, and not in every engine. Not constant-time;
 * see {@link rfsb509Compress} for its standing.
 */
export function rfsb509VerifyBatch(claims: Iterable<RfsbClaim>): boolean;
export function rfsb509VerifyBatch(claims: Iterable<RfsbClaim>, extra?: unknown): boolean {
  const call = 'rfsb509VerifyBatch';
  refuseExtra(call, unlessFromLoop(extra));
  const chunks: Bytes[] = [];
  try {
    packClaims(call, claims, chunks);
    // No code of the caller's runs from here on, so no claim can depend on a mask.
    return inKernel(call, undefined, CLAIMS_AT_ONCE * CLAIM_BYTES, (space) => {
      for (const chunk of chunks) {
        drawMasks(chunk);
        space.bytes.set(chunk, space.window);
        operate(space, COUNT_CLAIMS, chunk.length);
      }
      return operate(space, CHECK_BATCH, 0) === 1;
    });
  } finally {
    for (const chunk of chunks) wipe(new Uint8Array(chunk.buffer));
  }
}
