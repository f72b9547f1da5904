// PBKDF2 of RFC 8018 section 5.2 as a task, over any hash kernel. It cannot be a kernel on kdf.h,
// since every hash would then need a second module.
import { platformPbkdf2 } from '#platform';
import { allocate, type Bytes, copyOf, wipe } from '../common/bytes.js';
import type { Config } from '../hash-driver/facts.js';
import { borrowSession, type PortableFacts } from '../hash-driver/job-session.js';
import { WINDOW_BYTES } from '../hash-driver/layout.js';
import type { Midstate, Transfer } from '../hash-driver/session.js';
import type { Steps, Task, TaskContext, TaskSteps } from '../task/contract.js';
import { awaited } from '../task/steps.js';

/** The inputs are the password and the salt, and the output is the key. */
export interface Pbkdf2Parameters {
  readonly facts: PortableFacts;
  readonly config: Config;
  readonly blockLength: number;
  readonly iterations: number;
  readonly outputLength: number;
  /** The hash's name in the platform's own PBKDF2, if that should be tried first. */
  readonly platformName: string | undefined;
}

const INNER_PAD = 0x36;
const OUTER_PAD = 0x5c;
const ITERATIONS_PER_STEP = 128;

function start(
  parameters: Pbkdf2Parameters,
  inputs: readonly Bytes[],
  context: TaskContext,
): TaskSteps {
  const { config, blockLength, iterations, outputLength, platformName } = parameters;
  const { call, runner } = context;
  const [password, salt] = inputs as [Bytes, Bytes];
  const hashLength = config.outputLength;
  const key = allocate(call, outputLength);
  const { session, facts, close } = borrowSession(parameters.facts, context);
  const secrets: Uint8Array[] = [];
  let isFinished = false;

  function secret(bytes: Bytes): Bytes {
    secrets.push(bytes);
    return bytes;
  }

  /** Tells whether the platform did the work. It may refuse some arguments, such as an empty password. */
  function* deriveOnPlatform(name: string): Steps<boolean> {
    try {
      const result = platformPbkdf2({ name, password, salt, iterations, outputLength }, runner);
      if (!result) return false;
      const derived = secret('then' in result ? yield* awaited(result) : result);
      // Web Crypto takes the length in bits, and that wraps around at 512 MiB.
      if (derived.length !== outputLength) return false;
      key.set(derived);
      return true;
    } catch {
      return false;
    }
  }

  /** The state after the message `pieces`. */
  function* stateAfter(...pieces: Uint8Array[]): Steps<Midstate> {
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

  /**
   * The state after a key block, for a message of `hashLength`. A hash such as BLAKE2 holds a block
   * back until it knows that more follows. So this feeds it dummy bytes, which make it
   * compress the key block now, and then drops them.
   */
  function* stateAfterKey(keyBlock: Bytes): Steps<Midstate> {
    const spare = facts.holdBack <= hashLength ? facts.holdBack : 0;
    const after = yield* stateAfter(keyBlock, new Uint8Array(spare));
    return { ...after, pending: after.pending.subarray(0, after.pending.length - spare) };
  }

  /** Hashes that each begin from a state, and leave their `digest` in the kernel's memory. */
  function finisher() {
    session.close(); // Closing drops any input that waits in the window.
    session.open(facts, config, false);
    const loan = session.lend<{ hash_finish: Transfer; hash_squeeze: Transfer }>(hashLength);
    const { kernel, bytes, state, window } = loan;
    const digest = bytes.subarray(window, window + hashLength);
    const copy = secret(allocate(call, hashLength));
    const squeeze = () => kernel.hash_squeeze(state, loan.config, 0, window, hashLength);

    function hash(from: Midstate, message: Uint8Array): void {
      session.load(from);
      session.feed(message);
      session.finish();
      squeeze();
    }

    /** Hashes the last digest. Most hashes can take it as their last input, where it lies. */
    function hashDigest(from: Midstate): void {
      if (from.pending.length > 0 || hashLength >= facts.stride + facts.holdBack) {
        copy.set(digest);
        hash(from, copy);
        return;
      }
      bytes.set(from.chain, state);
      kernel.hash_finish(state, loan.config, from.position, window, hashLength);
      squeeze();
    }
    return { digest, hash, hashDigest };
  }

  function padded(block: Bytes, pad: number): Bytes {
    const result = secret(allocate(call, blockLength));
    for (const [i, byte] of block.entries()) result[i] = byte ^ pad;
    return result;
  }

  function* deriveInKernel(): Steps<void> {
    const [t, block, counter] = [hashLength, blockLength, 4].map((length) =>
      secret(allocate(call, length)),
    ) as [Bytes, Bytes, Bytes];
    // HMAC's key blocks are absorbed once, and so is the salt.
    if (password.length > blockLength) {
      const whole = yield* stateAfter(password);
      const { digest, hash } = finisher();
      hash(whole, new Uint8Array());
      block.set(digest);
    } else block.set(password);
    const [innerBlock, outerBlock] = [padded(block, INNER_PAD), padded(block, OUTER_PAD)];
    const inner = yield* stateAfterKey(innerBlock);
    const outer = yield* stateAfterKey(outerBlock);
    const salted = yield* stateAfter(innerBlock, salt);

    const { digest: u, hash, hashDigest } = finisher();
    const blocks = Math.ceil(outputLength / hashLength);
    const counterView = new DataView(counter.buffer, counter.byteOffset);
    for (let index = 0, done = 0; index < blocks; index++) {
      counterView.setUint32(0, index + 1);
      t.fill(0);
      for (let iteration = 0; iteration < iterations; iteration++) {
        if (iteration === 0) hash(salted, counter);
        else hashDigest(inner);
        hashDigest(outer);
        for (let i = 0; i < hashLength; i++) t[i] = (t[i] as number) ^ (u[i] as number);
        if (++done % ITERATIONS_PER_STEP === 0) yield done / (blocks * iterations);
      }
      key.set(t.subarray(0, outputLength - index * hashLength), index * hashLength);
    }
  }

  function* work(): Steps<Bytes[]> {
    if (!platformName || !(yield* deriveOnPlatform(platformName))) yield* deriveInKernel();
    isFinished = true;
    return [key];
  }

  // biome-ignore lint/correctness/useYield: it is short enough to be one step.
  function* cleanUp(): Generator<undefined> {
    close();
    wipe(...secrets, isFinished ? undefined : key);
  }

  function recover(): void {
    session.workspace.recover();
    wipe(...secrets, key);
  }

  return { work: work(), cleanUp: cleanUp(), recover };
}

export const pbkdf2Task: Task<Pbkdf2Parameters> = { name: 'pbkdf2', start };
