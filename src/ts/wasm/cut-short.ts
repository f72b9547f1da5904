// An engine can stop a call at any point, and then runs no `finally`: a `vm` timeout does, and Ctrl-C in
// Node's REPL. So a call that blocks says beforehand how to clean up after it, and the next call does that.

export interface Recoverable {
  /** Wipes all that the work may have left, wherever it stopped. This too may be cut short, and repeated. */
  recover(): void;
}

let unfinished: Recoverable | undefined;

/** Call it before touching a kernel's memory. */
export function recoverFromCut(): void {
  unfinished?.recover();
  unfinished = undefined;
}

/** Until `finishWork`, no other call may begin. One that does shows that this work was cut short. */
export function beginWork(work: Recoverable): void {
  recoverFromCut();
  unfinished = work;
}

export function finishWork(): void {
  unfinished = undefined;
}
