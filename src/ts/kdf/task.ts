// Key derivation as a task: the calls of src/c/kdf.h, in their order and in short steps.
import { allocate, type Bytes, wipe } from '../common/bytes.js';
import { fromLatin1, toLatin1 } from '../common/latin1.js';
import {
  type RunParts,
  type Steps,
  type Task,
  type TaskContext,
  type TaskSteps,
  WRONG_ANSWER,
} from '../task/contract.js';
import { runAtOnce, runPartsInOrder } from '../task/steps.js';
import { addressType, type KernelInstance } from '../wasm/arena.js';
import type { KdfLayout, KdfRegion } from '../wasm/kernel.js';
import type { KdfPlan, KdfWork, KnownAnswer } from './plan.js';

export interface KdfParameters {
  readonly layout: KdfLayout;
  readonly work: KdfPlan;
  readonly outputLength: number;
  readonly knownAnswer: KnownAnswer;
}

interface KdfExports {
  readonly __stack_pointer: WebAssembly.Global;
  kdf_init(state: number, workArea: number, outputLength: number, parameters: number): void;
  kdf_absorb(
    state: number,
    input: number,
    inputLength: number,
    at: number,
    bytes: number,
    bytesLength: number,
  ): void;
  kdf_work(
    state: number,
    round: number,
    lane: number,
    piece: number,
    step: number,
    thread: number,
  ): number;
  kdf_wipe(state: number, lane: number, piece: number, step: number, isAbandoned: number): number;
  kdf_squeeze(state: number, out: number, capacity: number): number;
  wipe(start: number, length: number): void;
}

/** Stacks grow downwards. */
const stackTop = ({ stacks, stackBytes }: KdfLayout, threadIndex: number) =>
  stacks + (threadIndex + 1) * stackBytes;

/** Calls `step` with 0, 1, 2 and so on, until the fraction that it gives is 1. */
function* untilDone(step: (count: number) => number): Generator<number> {
  for (let count = 0, fraction = 0; fraction < 1; count++) {
    fraction = step(count);
    yield fraction;
  }
}

/** One thread's calls for one derivation, which lives in a region of the memory. */
function driverOf(
  instance: KernelInstance,
  layout: KdfLayout,
  region: KdfRegion,
  work: KdfWork,
  threadIndex: number,
) {
  const kernel = instance.exports as unknown as KdfExports;
  const toAddress = addressType(layout);
  const [state, windowAddress] = [toAddress(region.state), toAddress(region.window)];
  const window = new Uint8Array(instance.memory.buffer, region.window, region.windowBytes);
  const { rounds, lanes, pieces, parameters } = work;
  let written = 0;
  kernel.__stack_pointer.value = toAddress(stackTop(layout, threadIndex));

  const wipePart = (lane: number, piece: number, isAbandoned: boolean) =>
    untilDone((step) => kernel.kdf_wipe(state, lane, piece, step, +isAbandoned));

  /** After the last round of work comes one in which the threads share the wiping. */
  const share = (runParts: RunParts) =>
    runParts({ rounds: rounds + 1, lanes, pieces }, (round, lane, piece) =>
      round < rounds
        ? untilDone((step) => kernel.kdf_work(state, round, lane, piece, step, threadIndex))
        : wipePart(lane, piece, false),
    );

  return {
    share,
    init(outputLength: number): void {
      new Uint32Array(window.buffer, region.window).set(parameters);
      kernel.kdf_init(state, toAddress(region.workArea), outputLength, windowAddress);
    },
    *derive(inputs: readonly Uint8Array[], key: Bytes, runParts: RunParts): Steps<void> {
      for (const [i, input] of inputs.entries()) {
        for (let at = 0; at === 0 || at < input.length; at += window.length) {
          const bytes = input.subarray(at, at + window.length);
          window.set(bytes);
          kernel.kdf_absorb(state, i, input.length, at, windowAddress, bytes.length);
          yield;
        }
      }
      yield* share(runParts);
      while (written < key.length) {
        yield;
        const length = kernel.kdf_squeeze(state, windowAddress, window.length);
        key.set(window.subarray(0, length), written);
        written += length;
      }
    },
    *abandon(key: Bytes): Generator<undefined> {
      wipe(key.subarray(0, written));
      for (let part = 0; part < lanes * pieces; part++)
        for (const _ of wipePart(part % lanes, Math.floor(part / lanes), true)) yield;
    },
    /** Wipes all that lies between the constants and the work area, as far as the threads used it. */
    wipeReserved(threads: number): void {
      const start = layout.job.state;
      kernel.wipe(toAddress(start), toAddress(stackTop(layout, threads - 1) - start));
    },
  };
}

/**
 * Whether the kernel still gives its known answer. An engine may miscompile it, and only once it is
 * hot. So this comes after the work, and runs the very code that did the end of it.
 */
function givesKnownAnswer(
  instance: KernelInstance,
  { layout, knownAnswer }: KdfParameters,
): boolean {
  const driver = driverOf(instance, layout, layout.check, knownAnswer, 0);
  const output = new Uint8Array(knownAnswer.output.length);
  driver.init(output.length);
  runAtOnce(driver.derive(knownAnswer.inputs.map(fromLatin1), output, runPartsInOrder));
  return toLatin1(output) === knownAnswer.output;
}

function start(
  parameters: KdfParameters,
  inputs: readonly Bytes[],
  context: TaskContext,
): TaskSteps {
  const { layout, work, outputLength } = parameters;
  const key = allocate(context.call, outputLength);
  const instance = context.open(layout);
  const driver = driverOf(instance, layout, layout.job, work, 0);
  let isFinished = false;
  driver.init(outputLength);

  function* derive(): Steps<Bytes[]> {
    yield* driver.derive(inputs, key, context.runParts);
    if (!givesKnownAnswer(instance, parameters)) throw WRONG_ANSWER;
    isFinished = true;
    return [key];
  }

  function* cleanUp(): Generator<undefined> {
    yield* context.stopHelpers();
    if (!isFinished) yield* driver.abandon(key);
    driver.wipeReserved(work.threads);
  }

  return { work: derive(), cleanUp: cleanUp() };
}

export const kdfTask: Task<KdfParameters> = {
  name: 'kdf',
  start,
  help: ({ layout, work }, instance, threadIndex, runParts) =>
    driverOf(instance, layout, layout.job, work, threadIndex).share(runParts),
};
