// What the tasks that run a hash kernel share.
import { Session, type SessionFacts } from './session.js';
import type { HashSpec } from './spec.js';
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

/** A job keeps its session open from step to step, so it shares it with no hasher and no other job. */
const spares = /* @__PURE__ */ new Map<WebAssembly.Module, Session>();

export interface TaskSession {
  readonly session: Session;
  readonly facts: SessionFacts;
  /** The job's clean-up: wipes the session, and keeps it for a later job. */
  readonly close: () => void;
}

export function borrowSession(
  { table, ...rest }: PortableFacts,
  module: WebAssembly.Module,
): TaskSession {
  const facts = { ...rest, prepare: table && preparing(() => table) };
  const session = spares.get(module) ?? new Session(facts, module);
  spares.delete(module);
  function close(): void {
    session.close();
    spares.set(module, session);
  }
  return { session, facts, close };
}
