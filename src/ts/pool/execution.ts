import { nextTurn, now } from '#platform';
import { type Bytes, wipe } from '../common/bytes.js';
import type { Arena, Machine, Modules } from '../wasm/arena.js';
import { Schedule, type Shape } from './schedule.js';
import type { Host, Order, ProgressCallback, Steps } from './task.js';

/** Short enough for a frame to be painted on time, and long enough that pausing costs little. */
export const SLICE_MS = 6;

/** How often progress is reported at most: about once a frame. */
export const PROGRESS_MS = 15;

type Work = Pick<Order, 'call' | 'task' | 'parameters' | 'inputs'>;

/** One job on the thread that owns its memory. */
export class Execution implements Host {
  readonly call: string;
  readonly seats: number;
  /** What helpers need, from the moment that there is something for them to do. */
  shared: { readonly machine: Machine; readonly schedule: Schedule } | undefined;

  private readonly work: Work;
  private readonly modules: Modules;
  private readonly arena: Arena;
  private machine: Machine | undefined;
  private stopped = false;

  constructor(work: Work, modules: Modules, arena: Arena, seats = 1) {
    this.call = work.call;
    this.seats = seats;
    this.work = work;
    this.modules = modules;
    this.arena = arena;
  }

  get module(): WebAssembly.Module {
    return this.modules.plain;
  }

  open(bytes: number): Machine {
    this.machine = this.arena.open(this.call, this.modules, bytes);
    return this.machine;
  }

  schedule(shape: Shape): Schedule {
    const seats = this.arena.isShared ? this.seats : 1;
    const schedule = Schedule.create(shape, seats);
    if (this.machine && seats > 1) this.shared = { machine: this.machine, schedule };
    return schedule;
  }

  /** Abandons the work at its next step. It is still cleaned up. */
  stop(): void {
    this.stopped = true;
  }

  /** The whole job. Its result is undefined if it was stopped. Progress stays below 1. */
  *steps(onProgress?: ProgressCallback): Steps<Bytes | undefined> {
    const { task, parameters, inputs } = this.work;
    const { work, cleanUp } = task.start(parameters, inputs, this);
    let reported = 0;
    let reportedAt = now();
    let output: Bytes | undefined;
    try {
      while (!this.stopped) {
        const step = work.next();
        if (step.done) {
          output = step.value;
          break;
        }
        const fraction = step.value ?? 0;
        const isNews = onProgress && fraction > reported && fraction < 1;
        if (isNews && (reported === 0 || now() - reportedAt >= PROGRESS_MS)) {
          reported = fraction;
          reportedAt = now();
          onProgress(fraction);
        }
        yield;
      }
      return output;
    } finally {
      // An input in the output's buffer goes back to the caller, who reuses it and then wipes it.
      wipe(...inputs.filter((input) => input.buffer !== output?.buffer));
      yield* cleanUp;
    }
  }
}

/** Runs steps to their end, letting the thread's event loop turn every few milliseconds. */
export async function runInSlices<Result>(steps: Steps<Result>): Promise<Result> {
  // Slices start short, because helpers ask to join just after a job begins.
  for (let sliceMs = SLICE_MS / 64; ; sliceMs = Math.min(2 * sliceMs, SLICE_MS)) {
    const deadline = now() + sliceMs;
    do {
      const step = steps.next();
      if (step.done) return step.value;
    } while (now() < deadline);
    await nextTurn();
  }
}
