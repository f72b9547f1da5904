// Hashing a batch of input as a task, on the ordinary hash driver.
import { allocate, type Bytes } from '../common/bytes.js';
import type { Run, Steps, Task, TaskContext } from '../task/contract.js';
import {
  type Session,
  type SessionFacts,
  type Sessions,
  sessionOf,
  WINDOW_BYTES,
} from './session.js';
import type { Config } from './spec.js';

/**
 * The inputs are the hash's chaining state, its pending input, and the batch. The outputs are the
 * chaining values or the state after the batch, and then the batch, which its sender fills again.
 */
export interface DigestParameters {
  readonly facts: Omit<SessionFacts, 'table'>;
  readonly table: Uint8Array | undefined;
  readonly config: Config;
  /** That of the state, or for leaves that of the batch. */
  readonly position: number;
  /** Give the batch's chaining values, for `hash_join`, and leave the state as it is. */
  readonly isLeaves: boolean;
}

/** HASH_SPAN and HASH_MAX_SPAN_VALUES of src/c/hash.h. */
export const SPAN_BYTES = WINDOW_BYTES;
export const INPUT_PER_CHAINING_BYTE = 128;

interface TreeExports {
  hash_leaves(state: number, config: number, position: number, span: number): number;
}

/** Writes the chaining values of whole spans to `values`, and returns their length. */
export function hashLeaves(
  session: Session,
  position: number,
  spans: Uint8Array,
  values: Uint8Array,
): number {
  const { kernel, bytes, state, config, window } = session.lend<TreeExports>(SPAN_BYTES);
  let written = 0;
  for (let at = 0; at < spans.length; at += SPAN_BYTES) {
    bytes.set(spans.subarray(at, at + SPAN_BYTES), window);
    const length = kernel.hash_leaves(state, config, position + at, window);
    values.set(bytes.subarray(window, window + length), written);
    written += length;
  }
  return written;
}

/** A job keeps its session open from step to step, so it cannot use those of this thread's hashers. */
const sessions: Sessions = /* @__PURE__ */ new Map();

function start(
  parameters: DigestParameters,
  inputs: readonly Bytes[],
  { call, modules }: TaskContext,
): Run {
  const { table, config, position, isLeaves } = parameters;
  const [chain, pending, batch] = inputs as [Bytes, Bytes, Bytes];
  const facts = { ...parameters.facts, table: table && (() => table) };
  const longestState = config.stateLength + facts.stride + facts.holdBack;
  const output = allocate(call, isLeaves ? batch.length / INPUT_PER_CHAINING_BYTE : longestState);
  const session = sessionOf(facts, modules[0] as WebAssembly.Module, sessions);
  let isFinished = false;

  function* work(): Steps<Bytes[]> {
    session.open(facts, config, false);
    session.load({ position, chain, pending });
    let written = 0;
    for (let at = 0; at < batch.length; at += SPAN_BYTES) {
      const piece = batch.subarray(at, at + SPAN_BYTES);
      if (isLeaves) written += hashLeaves(session, position + at, piece, output.subarray(written));
      else session.feed(piece);
      yield;
    }
    if (!isLeaves) {
      const after = session.unload();
      output.set(after.chain);
      output.set(after.pending, after.chain.length);
      written = after.chain.length + after.pending.length;
    }
    isFinished = true;
    return [output.subarray(0, written), batch];
  }

  // biome-ignore lint/correctness/useYield: it is short enough to be one step.
  function* cleanUp(): Generator<undefined> {
    session.close();
    if (!isFinished) output.fill(0);
  }

  return { work: work(), cleanUp: cleanUp() };
}

export const digestTask: Task<DigestParameters> = { name: 'digest', start };
