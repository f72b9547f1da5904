// The worker's side of the pool.
import { listen, parentPort, whyMemoryCannotBeShared } from '#platform';
import { HashlanesError, messageOf } from '../common/errors.js';
import { Arena, instantiate } from '../wasm/arena.js';
import { Execution, runInSlices } from './execution.js';
import {
  type Command,
  type HelpCommand,
  type Invitation,
  type Outcome,
  PROTOCOL,
  type Report,
  type RunCommand,
} from './messages.js';
import { Schedule } from './schedule.js';
import type { Steps, Task } from './task.js';

/** What this worker is doing. */
interface Assignment {
  readonly outcome: Promise<Outcome>;
  stop(deadSeat?: number): void;
  invite?(port: MessagePort): void;
}

interface Context {
  readonly arena: Arena;
  findTask(name: string): Task;
  report(report: Report, transfer?: readonly object[]): void;
}

function own(command: RunCommand, { arena, findTask, report }: Context): Assignment {
  const { task, parameters, modules, seats, wantsProgress } = command;
  const execution = new Execution({ ...command, task: findTask(task) }, modules, arena, seats);
  const waiting: MessagePort[] = [];

  function sendInvitations(): void {
    if (!execution.shared) return;
    const { machine, schedule } = execution.shared;
    const { module, memory } = machine;
    const invitation: Invitation = { task, parameters, module, memory, plan: schedule.plan };
    for (const port of waiting.splice(0)) port.postMessage(invitation);
  }

  function* steps(): Steps<Outcome> {
    const job = execution.steps(
      wantsProgress ? (fraction) => report({ type: 'progress', fraction }) : undefined,
    );
    for (;;) {
      const step = job.next();
      if (step.done) return { output: step.value, isSharingRefused: arena.isSharingRefused };
      if (waiting.length > 0) sendInvitations();
      yield;
    }
  }

  return {
    outcome: runInSlices(steps()),
    invite: (port) => void waiting.push(port),
    stop(deadSeat) {
      execution.stop();
      if (deadSeat !== undefined) execution.shared?.schedule.vacate(deadSeat);
    },
  };
}

function help({ port, seat }: HelpCommand, { findTask }: Context): Assignment {
  let stop = () => {};
  const outcome = new Promise<Invitation | undefined>((resolve, reject) => {
    stop = () => resolve(undefined);
    listen(port, resolve, () => reject(new Error('the shared memory did not arrive')));
  }).then(async (invitation) => {
    port.close();
    if (!invitation) return {};
    const { task, parameters, module, memory, plan } = invitation;
    const schedule = new Schedule(plan);
    stop = () => schedule.leave();
    const steps = findTask(task).help?.(parameters, instantiate(module, memory), schedule, seat);
    if (steps) await runInSlices(steps);
    return {};
  });
  return { outcome, stop: () => stop() };
}

function describeFailure(error: unknown): Outcome {
  const code = error instanceof HashlanesError ? error.code : undefined;
  return { failure: { code, message: messageOf(error) } };
}

/** Serves the pool until the worker is terminated. */
export function serve(tasks: readonly Task[]): void {
  const parent = parentPort();
  const context: Context = {
    arena: new Arena(),
    report: (report, transfer) => parent.postMessage({ ...report, hashlanes: PROTOCOL }, transfer),
    findTask(name) {
      const task = tasks.find((candidate) => candidate.name === name);
      if (!task) throw new Error(`this worker has no task ${name}`);
      return task;
    },
  };
  let current: Assignment | undefined;

  async function begin(assignment: Assignment): Promise<void> {
    current = assignment;
    const outcome = await assignment.outcome.catch(describeFailure);
    current = undefined;
    context.report({ type: 'done', ...outcome }, outcome.output ? [outcome.output.buffer] : []);
  }

  function obey(command: Command): void {
    if (command.type === 'run') begin(own(command, context));
    else if (command.type === 'help') begin(help(command, context));
    else if (command.type === 'invite') current?.invite?.(command.port);
    else if (command.type === 'stop') current?.stop(command.deadSeat);
  }

  listen(parent, obey, () => {
    throw new Error('a command was unreadable'); // The pool hears of it as this worker's failure.
  });
  context.report({ type: 'ready', whyUnshared: whyMemoryCannotBeShared() });
}
