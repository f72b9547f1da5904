import { parentPort } from '#platform';
import type { Outcome, Report } from '../task/messages.js';

/** What this worker is doing: it owns a job, or helps with one. */
export interface Assignment {
  readonly outcome: Promise<Outcome>;
  stop(deadThread?: number): void;
  invite?(port: MessagePort): void;
}

export function report(message: Report, transfer?: readonly object[]): void {
  parentPort().postMessage({ ...message, hashlanes: WORKER_VERSION }, transfer);
}

export const CANNOT_POST = 'a module or memory cannot be posted from worker to worker';
