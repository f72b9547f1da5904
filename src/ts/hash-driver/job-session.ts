// What the tasks that run a hash kernel share.
import { REDO_ON_CALLER, type TaskContext } from '../task/contract.js';
import type { HashSpec } from './facts.js';
import { borrowWorkspace } from './memory.js';
import { Session, type SessionFacts } from './session.js';
import { preparing } from './table.js';

/** A hash's facts as plain data, which can go to a worker. */
export interface PortableFacts extends Omit<SessionFacts, 'prepare'> {
  readonly table: Uint8Array | undefined;
}

export function portableFacts({
  name,
  constants,
  stride,
  holdBack,
  kernel,
  prepare,
}: HashSpec): PortableFacts {
  return {
    name,
    constants,
    stride,
    holdBack,
    kernel: { layout: kernel.layout },
    table: prepare?.table(),
  };
}

export interface TaskSession {
  readonly session: Session;
  readonly facts: SessionFacts;
  /** The job's clean-up: wipes the session, and gives its workspace back. */
  readonly close: () => void;
}

/** A job keeps its session open from step to step, so it shares its workspace with nothing else. */
export function borrowSession(
  { table, ...rest }: PortableFacts,
  { call, module, runner }: TaskContext,
): TaskSession {
  const facts = { ...rest, prepare: table && preparing(() => table) };
  let giveBack = () => {};
  let session: Session;
  try {
    const loan = borrowWorkspace(call, facts.kernel.layout);
    giveBack = loan.giveBack;
    session = new Session(facts, module, loan.workspace);
  } catch (error) {
    giveBack();
    // The engine has no memory left for this worker, but the calling thread may have one already.
    throw runner === 'worker' ? REDO_ON_CALLER : error;
  }
  function close(): void {
    session.close();
    giveBack();
  }
  return { session, facts, close };
}
