// What the tasks that run a hash kernel share.
import { type Bytes, EMPTY } from '../common/bytes.js';
import { type JobSpec, REDO_ON_CALLER, type Task, type TaskContext } from '../task/contract.js';
import type { Config, HashKernel, HashSpec } from './facts.js';
import { borrowWorkspace, type Workspace } from './memory.js';
import { Session, type SessionFacts } from './session.js';

/** A hash's facts as plain data, which can go to a worker. */
export interface PortableFacts extends Omit<SessionFacts, 'table'> {
  readonly table: Uint8Array | undefined;
}

export function portableFacts(spec: HashSpec): PortableFacts {
  const { name, constants, stride, holdBack, kernel, table } = spec;
  return { name, constants, stride, holdBack, kernel: { layout: kernel.layout }, table: table?.() };
}

/** A config for a job's parameters, which are not wiped. Its byte strings may be secret, so they are left out. */
export function portableConfig(config: Config): Config {
  const values = config.values.map((value) => (typeof value === 'number' ? value : EMPTY));
  return { ...config, values };
}

/** A job that takes one thread, and no memory but that thread's for hashes. */
export function hashJob<Parameters>(
  call: string,
  task: Task<Parameters>,
  parameters: Parameters,
  [kernel, ...moreKernels]: readonly [HashKernel, ...HashKernel[]],
  inputs: readonly Bytes[],
): JobSpec<Parameters> {
  const plan = () => ({ parameters, memoryKiB: 0, threads: 1 });
  return { call, task, kernel, moreKernels, inputs, plan };
}

export interface JobSession {
  readonly session: Session;
  readonly facts: SessionFacts;
  /** The job's clean-up: wipes the session, and gives its workspace back. */
  readonly close: () => void;
}

/**
 * A job keeps its session open from step to step, so it shares its workspace with nothing else.
 * `kernel` counts among the job's kernels.
 */
export function borrowSession(
  { table, ...rest }: PortableFacts,
  { call, modules, runner }: TaskContext,
  kernel = 0,
): JobSession {
  const facts = { ...rest, table: table && (() => table) };
  let workspace: Workspace | undefined;
  let session: Session;
  try {
    workspace = borrowWorkspace(call, facts.kernel.layout);
    session = new Session(facts, modules[kernel] as WebAssembly.Module, workspace);
  } catch (error) {
    workspace?.recover();
    // The engine has no memory left for this worker, but the calling thread may have one already.
    throw runner === 'worker' ? REDO_ON_CALLER : error;
  }
  function close(): void {
    session.close();
    session.workspace.isBorrowed = false;
  }
  return { session, facts, close };
}
