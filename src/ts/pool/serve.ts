// The worker's side of the pool.
import { listen, parentPort, whyMemoryCannotBeShared } from '#platform';
import { type HashlanesError, messageOf } from '../common/errors.js';
import { type Arena, instantiate, type Machine, openArena } from '../wasm/arena.js';
import { RESERVED_KIB } from '../wasm/layout.js';
import { execute, runInSlices } from './execution.js';
import type {
  Command,
  HelpCommand,
  Invitation,
  Modules,
  Outcome,
  Report,
  RunCommand,
} from './messages.js';
import { claimParts, close, newSchedule, type Schedule, vacate } from './schedule.js';
import type { Help, Host, Steps, Task } from './task.js';

/** What this worker is doing. */
interface Assignment {
  readonly outcome: Promise<Outcome>;
  stop(deadSeat?: number): void;
  invite?(port: MessagePort): void;
}

const arena: Arena = {};
const kernels: Modules[] = [];

function report(message: Report, transfer?: readonly object[]): void {
  parentPort().postMessage({ ...message, hashlanes: WORKER_VERSION }, transfer);
}

function own(command: RunCommand, task: Task): Assignment {
  const { call, parameters, seats } = command;
  const { plain, shared } = kernels[command.kernel] as Modules;
  const waiting: MessagePort[] = [];
  let machine: Machine;
  let schedule: Schedule | undefined;
  let isSharingRefused = false;
  let isStopped = false;

  function sendInvitations(): void {
    if (!schedule || isSharingRefused) return;
    const { module, memory } = machine;
    const invitation: Invitation = { task: task.name, parameters, module, memory, schedule, seats };
    for (const port of waiting.splice(0)) port.postMessage(invitation);
  }

  const host: Host = {
    call,
    seats,
    module: plain,
    open() {
      try {
        machine = openArena(arena, command, shared ?? plain, !!shared);
      } catch (error) {
        if (!shared) throw error;
        machine = openArena(arena, command, plain);
        isSharingRefused = true;
      }
      return machine;
    },
    deal(shape, doPart) {
      schedule = newSchedule(seats);
      sendInvitations();
      return claimParts(schedule, 0, shape, doPart);
    },
    recall: () => (schedule ? close(schedule) : []),
  };
  const onProgress = (fraction: number) => report({ type: 'progress', fraction });
  const steps = execute(
    { ...command, task },
    host,
    command.wantsProgress ? onProgress : undefined,
    () => isStopped,
  );

  return {
    outcome: runInSlices(steps).then((output) => ({ output, isSharingRefused })),
    invite(port) {
      waiting.push(port);
      sendInvitations();
    },
    stop(deadSeat) {
      isStopped = true;
      if (schedule && deadSeat) vacate(schedule, deadSeat);
    },
  };
}

/** The smallest page of any system, in 32-bit words. */
const SYSTEM_PAGE_WORDS = 1024;

/**
 * Takes a fresh memory's page faults off its owner, for whom they are a third of a first hash. The
 * exchange faults as a write does, and changes no value, whatever the owner writes meanwhile.
 */
function* pageIn({ buffer }: WebAssembly.Memory, isLeaving: () => boolean): Steps<void> {
  const words = new Int32Array(buffer);
  for (
    let at = (RESERVED_KIB * 1024) / 4;
    at < words.length && !isLeaving();
    at += SYSTEM_PAGE_WORDS
  ) {
    Atomics.compareExchange(words, at, 1, 1);
    yield;
  }
}

function help({ port, seat }: HelpCommand, helps: Readonly<Record<string, Help>>): Assignment {
  let isLeaving = false;
  let giveUp: (nothing?: undefined) => void;
  const outcome = new Promise<Invitation | undefined>((resolve, reject) => {
    giveUp = resolve;
    listen(port, resolve, () => reject(new Error('its message was unreadable')));
  }).then(async (invitation) => {
    port.close();
    if (!invitation) return {};
    const { task, parameters, module, memory, schedule, seats } = invitation;
    const steps = (helps[task] as Help)(parameters as never, instantiate(module, memory), seat, {
      seats,
      deal: (shape, doPart) => claimParts(schedule, seat, shape, doPart, () => isLeaving),
    });
    await runInSlices(steps ?? pageIn(memory, () => isLeaving));
    return {};
  });
  return {
    outcome,
    stop() {
      isLeaving = true;
      giveUp();
    },
  };
}

function describeFailure(error: unknown): Outcome {
  const { name, code } = error as HashlanesError;
  return {
    failure: { code: name === 'HashlanesError' ? code : undefined, message: messageOf(error) },
  };
}

/** Serves the pool until the worker is terminated. `helps` is by the name of a task. */
export function serve(tasks: readonly Task[], helps: Readonly<Record<string, Help>>): void {
  let current: Assignment | undefined;

  async function begin(assignment: Assignment): Promise<void> {
    current = assignment;
    const outcome = await assignment.outcome.catch(describeFailure);
    current = undefined;
    report({ type: 'done', ...outcome }, outcome.output ? [outcome.output.buffer] : []);
  }

  function obey(command: Command): void {
    if (command.type === 'run') {
      if (command.modules) kernels[command.kernel] = command.modules;
      begin(own(command, tasks.find(({ name }) => name === command.task) as Task));
    } else if (command.type === 'help') begin(help(command, helps));
    else if (command.type === 'invite') current?.invite?.(command.port);
    else if (command.type === 'stop') current?.stop(command.deadSeat);
  }

  listen(parentPort(), obey, () => {
    throw new Error('its message was unreadable'); // The pool hears of it as this worker's failure.
  });
  report({ type: 'ready', whyUnshared: whyMemoryCannotBeShared() });
}
