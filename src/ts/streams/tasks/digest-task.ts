// Hashing a batch of input as a task, on the ordinary hash driver.
import { allocate, type Bytes, wipe } from '../../common/bytes.js';
import type { Config } from '../../hash-driver/facts.js';
import { borrowSession, type PortableFacts } from '../../hash-driver/job-session.js';
import { MAX_SPAN_VALUES, SPAN_BYTES } from '../../hash-driver/layout.js';
import type { Session } from '../../hash-driver/session.js';
import type { FileRange } from '../../platform/types.js';
import type { Steps, Task, TaskContext, TaskSteps } from '../../task/contract.js';
import { pieceReader, ROOM_BYTES } from './read-range.js';

/**
 * The inputs are the hash's chaining state, its pending input, and the batch. The outputs are the
 * chaining values or the state after the batch, and then the batch, which its sender uses again.
 */
export interface DigestParameters {
  readonly facts: PortableFacts;
  readonly config: Config;
  /** How many bytes the state has absorbed. With `isLeaves`, the batch's offset in the input. */
  readonly position: number;
  /** Give the batch's chaining values, for `hash_join`, and leave the state as it is. */
  readonly isLeaves: boolean;
  /** Read the input from here. A batch that is not empty gets a copy of it, for another hash. */
  readonly range: FileRange | undefined;
}

/** A file is read into the kernel's memory, after its window. */
const ROOM_AT = 131_072;

interface TreeExports {
  hash_leaves(state: number, config: number, position: number, span: number): number;
}

/** Writes the chaining values of one span to `values`, and returns their length. */
function hashLeaves(
  session: Session,
  position: number,
  span: Uint8Array,
  values: Uint8Array,
): number {
  const { kernel, bytes, state, config, window } = session.lend<TreeExports>(SPAN_BYTES);
  const isInKernel = span.buffer === bytes.buffer;
  const address = isInKernel ? span.byteOffset : window;
  if (!isInKernel) bytes.set(span, window);
  const length = kernel.hash_leaves(state, config, position, address);
  values.set(bytes.subarray(address, address + length));
  return length;
}

/** The room in the kernel's memory into which a file is read. */
function roomOf(session: Session): Uint8Array {
  const { bytes, window } = session.lend(ROOM_AT + ROOM_BYTES);
  return bytes.subarray(window + ROOM_AT, window + ROOM_AT + ROOM_BYTES);
}

function start(
  parameters: DigestParameters,
  inputs: readonly Bytes[],
  context: TaskContext,
): TaskSteps {
  const { config, position, isLeaves, range } = parameters;
  const [chain, pending, batch] = inputs as [Bytes, Bytes, Bytes];
  const length = range ? range.end - range.start : batch.length;
  const longestState = config.stateLength + parameters.facts.stride + parameters.facts.holdBack;
  let output = allocate(context.call, isLeaves ? MAX_SPAN_VALUES : longestState);
  let isFinished = false;
  const { session, facts, close } = borrowSession(parameters.facts, context);

  let written = 0;

  /**
   * Appends a span's chaining values to `output`. The first span shows how long all will be, and
   * `output` is then made to fit exactly, since spare room would linger until a garbage collection.
   */
  function addLeaves(at: number, span: Uint8Array): void {
    const isFirst = written === 0;
    written += hashLeaves(session, at, span, output.subarray(written));
    if (!isFirst) return;
    const first = output;
    output = allocate(context.call, (written * length) / SPAN_BYTES);
    output.set(first.subarray(0, written));
    wipe(first);
  }

  function* work(): Steps<Bytes[]> {
    session.open(facts, config, false);
    session.load({ position, chain, pending });
    const readPiece = range && pieceReader(range, roomOf(session), context.runner);
    for (let at = 0; at < length; ) {
      const piece = readPiece ? yield* readPiece() : batch;
      if (readPiece && batch.length > 0) batch.set(piece, at);
      for (let offset = 0; offset < piece.length; offset += SPAN_BYTES) {
        const span = piece.subarray(offset, offset + SPAN_BYTES);
        if (isLeaves) addLeaves(position + at + offset, span);
        else session.feed(span);
        yield;
      }
      at += piece.length;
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
    close();
    if (!isFinished) wipe(output);
  }

  return { work: work(), cleanUp: cleanUp() };
}

export const digestTask: Task<DigestParameters> = { name: 'digest', start };
