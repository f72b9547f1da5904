// PBKDF2 of RFC 8018 section 5.2 as a task, over any hash kernel. It cannot be a kernel on kdf.h,
// since every hash would then need a second module.
import { nativePbkdf2 } from '#platform';
import { allocate, type Bytes, copyOf, wipe } from '../common/bytes.js';
import type { Run, Steps, Task, TaskContext } from '../task/contract.js';
import { awaited } from '../task/steps.js';
import { type Progress, type Transfer, WINDOW_BYTES } from './session.js';
import type { Config } from './spec.js';
import { borrowSession, type PortableFacts } from './task-session.js';

/** The inputs are the password and the salt, and the output is the key. */
export interface Pbkdf2Parameters {
  readonly facts: PortableFacts;
  readonly config: Config;
  readonly blockLength: number;
  readonly iterations: number;
  readonly outputLength: number;
  /** The hash's name in the platform's own PBKDF2, if that should be tried first. */
  readonly nativeName: string | undefined;
}

const INNER_PAD = 0x36;
const OUTER_PAD = 0x5c;
const ITERATIONS_PER_STEP = 128;

function start(parameters: Pbkdf2Parameters, inputs: readonly Bytes[], context: TaskContext): Run {
  const { config, blockLength, iterations, outputLength, nativeName } = parameters;
  const { call, runner } = context;
  const [password, salt] = inputs as [Bytes, Bytes];
  const hashLength = config.outputLength;
  const key = allocate(call, outputLength);
  const { session, facts, close } = borrowSession(parameters.facts, context.module);
  const secrets: Uint8Array[] = [];
  let isFinished = false;

  function secret(bytes: Bytes): Bytes {
    secrets.push(bytes);
    return bytes;
  }

  /** Tells whether the platform did the work. It may refuse some arguments, such as an empty password. */
  function* deriveNatively(name: string): Steps<boolean> {
    try {
      const result = nativePbkdf2({ name, password, salt, iterations, outputLength }, runner);
      if (!result) return false;
      key.set(secret('then' in result ? yield* awaited(result) : result));
      return true;
    } catch {
      return false;
    }
  }

  /** The state after the message `pieces`. */
  function* stateAfter(...pieces: Uint8Array[]): Steps<Progress> {
    session.close();
    session.open(facts, config, true);
    session.init();
    for (const piece of pieces) {
      for (let at = 0; at < piece.length; at += WINDOW_BYTES) {
        session.feed(piece.subarray(at, at + WINDOW_BYTES));
        yield;
      }
    }
    const { position, chain, pending } = session.unload();
    return { position, chain: secret(copyOf(chain, call)), pending: secret(copyOf(pending, call)) };
  }

  /** Gives a function that hashes `message` after a state, into `digest`. It allocates nothing. */
  function finisher(digest: Bytes): (from: Progress, message: Uint8Array) => void {
    session.close(); // It drops any input that waits in the window.
    session.open(facts, config, false);
    const loan = session.lend<{ hash_squeeze: Transfer }>(hashLength);
    const output = loan.bytes.subarray(loan.window, loan.window + hashLength);
    return (from, message) => {
      session.load(from);
      session.feed(message);
      session.finish();
      loan.kernel.hash_squeeze(loan.state, loan.config, 0, loan.window, hashLength);
      digest.set(output);
    };
  }

  function padded(block: Bytes, pad: number): Bytes {
    const result = secret(allocate(call, blockLength));
    for (const [i, byte] of block.entries()) result[i] = byte ^ pad;
    return result;
  }

  function* deriveInKernel(): Steps<void> {
    const [u, t, block, counter] = [hashLength, hashLength, blockLength, 4].map((length) =>
      secret(allocate(call, length)),
    ) as [Bytes, Bytes, Bytes, Bytes];
    // HMAC's key blocks are absorbed once, and so is the salt.
    if (password.length > blockLength) {
      const whole = yield* stateAfter(password);
      finisher(u)(whole, new Uint8Array());
    }
    block.set(password.length > blockLength ? u : password);
    const [innerBlock, outerBlock] = [padded(block, INNER_PAD), padded(block, OUTER_PAD)];
    const inner = yield* stateAfter(innerBlock);
    const outer = yield* stateAfter(outerBlock);
    const salted = yield* stateAfter(innerBlock, salt);

    const finish = finisher(u);
    const blocks = Math.ceil(outputLength / hashLength);
    const counterView = new DataView(counter.buffer, counter.byteOffset);
    for (let index = 0, done = 0; index < blocks; index++) {
      counterView.setUint32(0, index + 1);
      t.fill(0);
      for (let iteration = 0; iteration < iterations; iteration++) {
        if (iteration === 0) finish(salted, counter);
        else finish(inner, u);
        finish(outer, u);
        for (let i = 0; i < hashLength; i++) t[i] = (t[i] as number) ^ (u[i] as number);
        if (++done % ITERATIONS_PER_STEP === 0) yield done / (blocks * iterations);
      }
      key.set(t.subarray(0, outputLength - index * hashLength), index * hashLength);
    }
  }

  function* work(): Steps<Bytes[]> {
    if (!nativeName || !(yield* deriveNatively(nativeName))) yield* deriveInKernel();
    isFinished = true;
    return [key];
  }

  // biome-ignore lint/correctness/useYield: it is short enough to be one step.
  function* cleanUp(): Generator<undefined> {
    close();
    wipe(...secrets, isFinished ? undefined : key);
  }

  return { work: work(), cleanUp: cleanUp() };
}

export const pbkdf2Task: Task<Pbkdf2Parameters> = { name: 'pbkdf2', start };
