// The files of one `hashFiles` loop, from its iterable to their results. Workers take them in batches.
// A file that no worker takes is hashed alone, as by `hashFile`.
import { forWorker, nextTurn } from '#platform';
import type { Bytes } from '../../common/bytes.js';
import { MAX_OPTION_BYTES } from '../../hash-driver/layout.js';
import { JOB_WORKSPACES } from '../../hash-driver/memory.js';
import { optionBytesOf } from '../../hash-driver/session.js';
import type { PostedFile } from '../../platform/types.js';
import { spareThreads } from '../../pool/api.js';
import { MIN_WORKER_BYTES } from '../pipeline/hash-range.js';
import { Progress } from '../progress.js';
import { isBlob } from '../sources/open-source.js';
import type { Targets } from '../targets.js';
import { checkFile, feedFile } from './feed-file.js';
import { hashWholeFiles, MAX_PLATFORM_JOB_BYTES, outputLengthOf } from './whole-files-job.js';

/** The most files that are taken from the iterable and not yet given to the loop. */
const MAX_AHEAD = 1000;

/** Enough that a job's two messages cost little. */
const MAX_BATCH_FILES = 200;

/** A browser reads all Blobs of a batch at once, so their size bounds a job, and not its time. */
const MAX_BATCH_BYTES = 0xc0_0000;

/** How long a job on paths runs, since a login may have to wait for it. One on a large file takes as long. */
const PATHS_JOB_MS = 4;

/** Fewer files than this are hashed alone sooner than a worker has started. */
const MIN_BATCH_FILES = 8;

const MAX_ALONE_AT_ONCE = 16;

/** The most bytes of one file's digests in a batch. Longer ones would make a batch's result large. */
const MAX_BATCHED_OUTPUT = 4096;

type Outcome = { readonly digests: Bytes | Bytes[] } | { readonly error: Error };

export interface Entry {
  readonly file: unknown;
  /** The file as a worker takes it, unless it must be hashed alone. */
  posted: PostedFile | undefined;
  isTaken: boolean;
  outcome: Outcome | undefined;
}

/** Whether one job can run all of these hashes. */
function fitsInJob({ hashes, states }: Targets): boolean {
  return (
    states.length <= JOB_WORKSPACES &&
    states.every(({ config }) => optionBytesOf(config) <= MAX_OPTION_BYTES) &&
    hashes.reduce((sum, hash) => sum + outputLengthOf(hash), 0) <= MAX_BATCHED_OUTPUT
  );
}

function takeBatch(entries: Entry[], wanted: number): Entry[] {
  let [count, bytes] = [0, 0];
  for (; count < Math.min(wanted, MAX_BATCH_FILES) && bytes < MAX_BATCH_BYTES; count++)
    bytes += ((entries[count] as Entry).posted as Partial<Blob>).size ?? 0;
  return entries.splice(0, count);
}

export class FileQueue {
  /** In the order of the iterable. */
  readonly entries: Entry[] = [];
  readonly #call: string;
  /** New states, of which each file gets a clone. */
  readonly #blank: Targets;
  readonly #canBatch: boolean;
  /** The greatest length of a file in a batch. */
  readonly #maxBytes: number;
  readonly #progress: Progress;
  readonly #stopper: AbortController;
  readonly #onOutcome: () => void;
  readonly #batches = new Set<Promise<void>>();
  readonly #alone = new Set<Promise<void>>();
  #isDispatchDue = false;

  constructor(
    call: string,
    blank: Targets,
    progress: Progress,
    stopper: AbortController,
    onOutcome: () => void,
  ) {
    blank.preferPlatform();
    this.#call = call;
    this.#blank = blank;
    this.#canBatch = fitsInJob(blank);
    this.#maxBytes = blank.states.length > 0 ? MIN_WORKER_BYTES : MAX_PLATFORM_JOB_BYTES;
    this.#progress = progress;
    this.#stopper = stopper;
    this.#onOutcome = onOutcome;
  }

  get isFull(): boolean {
    return this.entries.length >= MAX_AHEAD;
  }

  /** A full queue is refilled a batch at a time. */
  get hasRoomForBatch(): boolean {
    return this.entries.length <= MAX_AHEAD - MAX_BATCH_FILES;
  }

  add(file: unknown): void {
    const posted = this.#canBatch ? forWorker(file, this.#maxBytes) : undefined;
    this.entries.push({ file, posted, isTaken: false, outcome: undefined });
    if (this.#isDispatchDue) return;
    this.#isDispatchDue = true;
    // The files that the iterable has at hand arrive before the next turn, and so make one batch.
    nextTurn().then(() => {
      this.#isDispatchDue = false;
      this.#dispatch();
    });
  }

  /** Resolves once no file is being hashed. */
  settled(): Promise<unknown> {
    return Promise.all([...this.#batches, ...this.#alone]);
  }

  #dispatch(): void {
    if (this.#stopper.signal.aborted) return;
    const threads = spareThreads();
    const waiting = this.entries.filter(({ isTaken }) => !isTaken);
    const postable = waiting.filter(({ posted }) => posted !== undefined);
    const isBatching =
      threads > 0 && (postable.length >= MIN_BATCH_FILES || this.#batches.size > 0);
    // One job more than threads, so that a worker's next is ready when it finishes one.
    while (isBatching && postable.length > 0 && this.#batches.size <= threads) {
      const share = Math.ceil(postable.length / (threads + 1 - this.#batches.size));
      this.#track(this.#batches, this.#hashBatch(takeBatch(postable, share)));
    }
    const first = this.entries.find(({ outcome }) => !outcome);
    for (const entry of waiting) {
      // The first unfinished file always starts, since the others may be pipes whose writer waits for it.
      const hasRoom = this.#alone.size < MAX_ALONE_AT_ONCE || entry === first;
      const isAlone = !entry.isTaken && (entry.posted === undefined || !isBatching);
      if (hasRoom && isAlone && !this.#repeatsUnfinished(entry))
        this.#track(this.#alone, this.#hashAlone(entry));
    }
  }

  /** Two readers of one pipe would each get a part of its bytes. */
  #repeatsUnfinished(entry: Entry): boolean {
    const first = this.entries.find(({ file, outcome }) => !outcome && Object.is(file, entry.file));
    return first !== entry && !isBlob(entry.file);
  }

  #track(running: Set<Promise<void>>, work: Promise<void>): void {
    const tracked = work
      .catch((error) => this.#stopper.abort(error)) // Only the caller's `onProgress` can have thrown.
      .then(() => {
        running.delete(tracked);
        this.#dispatch();
        this.#onOutcome();
      });
    running.add(tracked);
  }

  async #hashBatch(entries: readonly Entry[]): Promise<void> {
    for (const entry of entries) entry.isTaken = true;
    const { hashes } = this.#blank;
    const files = entries.map(({ posted }) => posted as PostedFile);
    const batch = {
      files,
      maxBytes: this.#maxBytes,
      maxMs: typeof files[0] === 'string' ? PATHS_JOB_MS : Infinity,
    };
    const results = await hashWholeFiles(this.#call, hashes, batch, {
      signal: this.#stopper.signal,
    })
      // If the job failed, each file gets its own try, and then its own error.
      .catch(() => entries.map(() => undefined));
    let length = 0;
    for (const [i, entry] of entries.entries()) {
      const result = results[i];
      entry.isTaken = result !== undefined;
      if (result) entry.outcome = { digests: this.#blank.inShape(result.digests) };
      else if (i < results.length) entry.posted = undefined;
      length += result?.length ?? 0;
    }
    this.#progress.add(length);
  }

  async #hashAlone(entry: Entry): Promise<void> {
    entry.isTaken = true;
    const { file } = entry;
    let counted = 0;
    const onProgress = (_: unknown, bytes: number) => {
      try {
        this.#progress.add(bytes - counted);
      } catch (error) {
        this.#stopper.abort(error); // An error of `onProgress` is no fault of this file.
      }
      counted = bytes;
    };
    const progress = new Progress({ signal: this.#stopper.signal, onProgress });
    const targets = this.#blank.clone();
    try {
      checkFile(this.#call, file);
      await feedFile(this.#call, targets, file, progress);
      progress.finish();
      entry.outcome = { digests: targets.digests() };
    } catch (error) {
      entry.outcome = { error: error as Error };
      if (isBlob(file)) this.#progress.forgo(file.size - counted);
    } finally {
      progress.close();
      targets.close();
    }
  }
}
