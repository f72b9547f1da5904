// Hashing each of some files from its start to its digests, as one job. No state leaves the thread, so
// this task alone can use the platform's own hashes.
import { now, platformDigest, platformHash, readWholeFiles } from '#platform';
import { allocate, type Bytes, EMPTY, wipe } from '../../common/bytes.js';
import type { Config } from '../../hash-driver/facts.js';
import { borrowSession, type PortableFacts } from '../../hash-driver/job-session.js';
import type { FileRange, PlatformHash, PostedFile, WholeFileReader } from '../../platform/types.js';
import { REDO_ON_CALLER, type Steps, type Task, type TaskContext } from '../../task/contract.js';
import { awaited } from '../../task/steps.js';
import { pieceReader, ROOM_BYTES } from './read-range.js';

/** A kernel's new hash. Its chain, its pending input and each of its byte options are inputs of the job. */
export interface KernelStart {
  readonly facts: PortableFacts;
  readonly config: Config;
  readonly position: number;
}

/** Files that the worker opens by itself. */
interface FileBatch {
  readonly files: readonly PostedFile[];
  /** A longer file is declined. */
  readonly maxBytes: number;
  /** After this long, the job leaves the rest of the files alone. */
  readonly maxMs: number;
}

/** The outputs are all digests back to back, and the length of each file that it came to, as a Float64. */
export interface WholeFilesParameters {
  /** A string names one of the platform's hashes. */
  readonly hashes: readonly (string | KernelStart)[];
  /** The length of one file's digests together. */
  readonly digestsLength: number;
  readonly input: FileBatch | FileRange;
}

/** In place of the length of a file that the calling thread must try, so as to get the system's own error. */
export const DECLINED = -1;

/** Most files fit, and a fresh buffer of this size costs no trip to the system. */
const BATCH_ROOM_BYTES = 65_536;

/** One of the job's hashes. After `digest` it is ready for the next file. */
interface FileHash {
  update(piece: Uint8Array): void;
  digest(lastPiece: Uint8Array): Uint8Array;
  close(): void;
}

function fileHashOnPlatform(name: string): FileHash {
  let begun = platformHash(name);
  // The calling thread has the hash, but a worker from `createWorker` may not.
  if (!begun) throw REDO_ON_CALLER;
  return {
    update(piece) {
      begun ??= platformHash(name) as PlatformHash;
      begun.update(piece);
    },
    digest(lastPiece) {
      begun?.update(lastPiece);
      const digest = begun?.digest() ?? platformDigest(name, lastPiece);
      begun = undefined;
      return digest;
    },
    close: () => wipe(begun?.digest()),
  };
}

function fileHashInKernel(
  start: KernelStart,
  inputs: Bytes[],
  context: TaskContext,
  kernel: number,
): FileHash {
  const [chain, pending] = inputs.splice(0, 2) as [Bytes, Bytes];
  const values = start.config.values.map((one) =>
    typeof one === 'number' ? one : (inputs.shift() as Bytes),
  );
  const config = { ...start.config, values };
  const { session, facts, close } = borrowSession(start.facts, context, kernel);
  function begin(): void {
    session.open(facts, config, true);
    session.load({ position: start.position, chain, pending });
  }
  begin();
  return {
    update: (piece) => session.feed(piece),
    digest(lastPiece) {
      session.feed(lastPiece);
      session.finish();
      const digest = session.squeeze(config.outputLength);
      session.close();
      begin();
      return digest;
    },
    close,
  };
}

/** A class, since V8 makes a new prototype for each generator function, and closures would slow every file. */
class WholeFilesJob {
  readonly #parameters: WholeFilesParameters;
  readonly #context: TaskContext;
  readonly #room: Bytes;
  readonly #digests: Bytes;
  readonly #lengths: Float64Array<ArrayBuffer>;
  readonly #hashes: FileHash[] = [];
  #readers: Generator<WholeFileReader> | undefined;
  #isFinished = false;

  constructor(parameters: WholeFilesParameters, context: TaskContext) {
    const { input, digestsLength } = parameters;
    const [count, roomBytes] =
      'files' in input ? [input.files.length, BATCH_ROOM_BYTES] : [1, ROOM_BYTES];
    this.#parameters = parameters;
    this.#context = context;
    this.#room = allocate(context.call, roomBytes);
    this.#digests = allocate(context.call, count * digestsLength);
    this.#lengths = new Float64Array(count).fill(DECLINED);
  }

  *work(inputs: Bytes[]): Steps<Bytes[]> {
    const { hashes, input } = this.#parameters;
    let kernel = 0;
    for (const hash of hashes)
      this.#hashes.push(
        typeof hash === 'string'
          ? fileHashOnPlatform(hash)
          : fileHashInKernel(hash, inputs, this.#context, kernel++),
      );
    const count = yield* 'files' in input ? this.#hashBatch(input) : this.#hashRange(input);
    this.#isFinished = true;
    return [
      this.#digests,
      new Uint8Array(this.#lengths.buffer, 0, count * Float64Array.BYTES_PER_ELEMENT),
    ];
  }

  // biome-ignore lint/correctness/useYield: it is short enough to be one step.
  *cleanUp(): Generator<undefined> {
    this.#readers?.return(undefined);
    for (const hash of this.#hashes) hash.close();
    wipe(this.#room, this.#isFinished ? undefined : this.#digests);
  }

  *#hashRange(range: FileRange): Steps<number> {
    const readPiece = pieceReader(range, this.#room, this.#context.runner);
    const length = range.end - range.start;
    for (let done = 0; done < length; ) {
      const piece = yield* readPiece();
      for (const hash of this.#hashes) hash.update(piece);
      done += piece.length;
      yield done / length;
    }
    this.#finishFile(0, length, EMPTY);
    return 1;
  }

  /** Gives how many files it came to. */
  *#hashBatch({ files, maxBytes, maxMs }: FileBatch): Steps<number> {
    if (this.#context.runner !== 'worker') return files.length; // The readers block.
    const deadline = now() + maxMs;
    let index = 0;
    this.#readers = readWholeFiles(files, maxBytes);
    for (const reader of this.#readers) {
      yield* this.#hashFile(reader, index++);
      if (now() >= deadline) break;
    }
    return index;
  }

  *#hashFile(reader: WholeFileReader, index: number): Steps<void> {
    for (let length = 0; ; ) {
      let piece: Uint8Array;
      try {
        const reading = reader.read(this.#room);
        piece = 'then' in reading ? yield* awaited(reading) : reading;
      } catch {
        return this.#finishFile(index, DECLINED, EMPTY);
      }
      length += piece.length;
      if (reader.hasEnded) return this.#finishFile(index, length, piece);
      for (const hash of this.#hashes) hash.update(piece);
      yield;
    }
  }

  #finishFile(index: number, length: number, lastPiece: Uint8Array): void {
    this.#lengths[index] = length;
    let at = index * this.#parameters.digestsLength;
    for (const hash of this.#hashes) {
      const digest = hash.digest(lastPiece);
      this.#digests.set(digest, at);
      at += digest.length;
      digest.fill(0);
    }
  }
}

export const wholeFilesTask: Task<WholeFilesParameters> = {
  name: 'whole files',
  start(parameters, inputs, context) {
    const job = new WholeFilesJob(parameters, context);
    return { work: job.work([...inputs]), cleanUp: job.cleanUp() };
  },
};
