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

/**
 * One thread's calls for one derivation, which lives in a region of the memory. It is a class because
 * V8 makes a new prototype for each generator function, so closures would slow every short job.
 */
class Driver {
  readonly #kernel: KdfExports;
  readonly #layout: KdfLayout;
  readonly #region: KdfRegion;
  readonly #work: KdfWork;
  readonly #threadIndex: number;
  readonly #toAddress: (count: number) => number;
  readonly #state: number;
  readonly #window: Uint8Array;
  #written = 0;

  constructor(
    instance: KernelInstance,
    layout: KdfLayout,
    region: KdfRegion,
    work: KdfWork,
    threadIndex = 0,
  ) {
    this.#kernel = instance.exports as unknown as KdfExports;
    this.#layout = layout;
    this.#region = region;
    this.#work = work;
    this.#threadIndex = threadIndex;
    this.#toAddress = addressType(layout);
    this.#state = this.#toAddress(region.state);
    this.#window = new Uint8Array(instance.memory.buffer, region.window, region.windowBytes);
    this.#kernel.__stack_pointer.value = this.#toAddress(stackTop(layout, threadIndex));
  }

  init(outputLength: number): void {
    const [{ window, workArea }, toAddress] = [this.#region, this.#toAddress];
    new Uint32Array(this.#window.buffer, window).set(this.#work.parameters);
    this.#kernel.kdf_init(this.#state, toAddress(workArea), outputLength, toAddress(window));
  }

  /** After the last round of work comes one in which the threads share the wiping. */
  share(runParts: RunParts): Steps<void> {
    const { rounds, lanes, pieces } = this.#work;
    return runParts({ rounds: rounds + 1, lanes, pieces }, (round, lane, piece) =>
      round < rounds
        ? untilDone((step) =>
            this.#kernel.kdf_work(this.#state, round, lane, piece, step, this.#threadIndex),
          )
        : this.#wipePart(lane, piece, false),
    );
  }

  *derive(inputs: readonly Uint8Array[], key: Bytes, runParts: RunParts): Steps<void> {
    const [kernel, state, window] = [this.#kernel, this.#state, this.#window];
    const windowAddress = this.#toAddress(this.#region.window);
    for (const [i, input] of inputs.entries()) {
      for (let at = 0; at === 0 || at < input.length; at += window.length) {
        const bytes = input.subarray(at, at + window.length);
        window.set(bytes);
        kernel.kdf_absorb(state, i, input.length, at, windowAddress, bytes.length);
        yield;
      }
    }
    yield* this.share(runParts);
    while (this.#written < key.length) {
      yield;
      const length = kernel.kdf_squeeze(state, windowAddress, window.length);
      key.set(window.subarray(0, length), this.#written);
      this.#written += length;
    }
  }

  *abandon(key: Bytes): Generator<undefined> {
    const { lanes, pieces } = this.#work;
    wipe(key.subarray(0, this.#written));
    for (let part = 0; part < lanes * pieces; part++)
      for (const _ of this.#wipePart(part % lanes, Math.floor(part / lanes), true)) yield;
  }

  /** Wipes all that lies between the constants and the work area, as far as the threads used it. */
  wipeReserved(threads: number): void {
    const [start, end] = [this.#layout.job.state, stackTop(this.#layout, threads - 1)];
    this.#kernel.wipe(this.#toAddress(start), this.#toAddress(end - start));
  }

  #wipePart(lane: number, piece: number, isAbandoned: boolean): Generator<number> {
    return untilDone((step) => this.#kernel.kdf_wipe(this.#state, lane, piece, step, +isAbandoned));
  }
}

/**
 * Whether the kernel still gives its known answer. An engine may miscompile it, and only once it is
 * hot. So this comes after the work, and runs the very code that did the end of it.
 */
function givesKnownAnswer(
  instance: KernelInstance,
  { layout, knownAnswer }: KdfParameters,
): boolean {
  const driver = new Driver(instance, layout, layout.check, knownAnswer);
  const output = new Uint8Array(knownAnswer.output.length);
  driver.init(output.length);
  runAtOnce(driver.derive(knownAnswer.inputs.map(fromLatin1), output, runPartsInOrder));
  return toLatin1(output) === knownAnswer.output;
}

/** A job as its owner holds it. */
interface OwnedJob {
  readonly parameters: KdfParameters;
  readonly context: TaskContext;
  readonly instance: KernelInstance;
  readonly driver: Driver;
  readonly key: Bytes;
  isFinished: boolean;
}

function* derive(job: OwnedJob, inputs: readonly Bytes[]): Steps<Bytes[]> {
  yield* job.driver.derive(inputs, job.key, job.context.runParts);
  if (!givesKnownAnswer(job.instance, job.parameters)) throw WRONG_ANSWER;
  job.isFinished = true;
  return [job.key];
}

function* cleanUp(job: OwnedJob): Generator<undefined> {
  yield* job.context.stopHelpers();
  if (!job.isFinished) yield* job.driver.abandon(job.key);
  job.driver.wipeReserved(job.parameters.work.threads);
}

function start(
  parameters: KdfParameters,
  inputs: readonly Bytes[],
  context: TaskContext,
): TaskSteps {
  const { layout, work, outputLength } = parameters;
  const key = allocate(context.call, outputLength);
  const instance = context.open(layout);
  const driver = new Driver(instance, layout, layout.job, work);
  driver.init(outputLength);
  const job = { parameters, context, instance, driver, key, isFinished: false };
  return { work: derive(job, inputs), cleanUp: cleanUp(job), recover: () => wipe(key) };
}

export const kdfTask: Task<KdfParameters> = {
  name: 'kdf',
  start,
  help: ({ layout, work }, instance, threadIndex, runParts) =>
    new Driver(instance, layout, layout.job, work, threadIndex).share(runParts),
};
