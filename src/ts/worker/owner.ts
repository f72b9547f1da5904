// Running a job in this worker's own memory.
import { type Bytes, wipe } from '../common/bytes.js';
import { REDO_ON_CALLER, type Task, type TaskContext, WRONG_ANSWER } from '../task/contract.js';
import type { Invitation, Modules, Outcome, RunCommand, SentBuild } from '../task/messages.js';
import { claimParts, close, newSchedule, type Schedule, vacate } from '../task/schedule.js';
import { execute, runInSlices, runPartsInOrder } from '../task/steps.js';
import { Arena } from '../wasm/arena.js';
import { type Assignment, CANNOT_POST, report } from './assignment.js';

const arena = new Arena();

/** Every build that this worker has been sent, by its name. */
const received: Record<string, Modules & { readonly plain: WebAssembly.Module }> = {};

function modulesFor({ name, modules }: SentBuild) {
  if (modules) {
    const { plain } = modules;
    received[name] = {
      ...modules,
      plain: plain instanceof Uint8Array ? new WebAssembly.Module(plain as Bytes) : plain,
    };
  }
  return received[name] as (typeof received)[string];
}

export function own(command: RunCommand, task: Task): Assignment {
  const { call, parameters, inputs, slots } = command;
  const builds = command.builds.map(modulesFor);
  const { plain, shared } = builds[0] as (typeof builds)[number];
  const waiting: MessagePort[] = [];
  let invitation: Invitation | undefined;
  let schedule: Schedule | undefined;
  let isStopped = false;

  function sendInvitations(): void {
    try {
      if (invitation) for (const port of waiting.splice(0)) port.postMessage(invitation);
    } catch {
      report({ type: 'unshared', why: CANNOT_POST });
    }
  }

  const open: TaskContext['open'] = (layout) => {
    try {
      const instance = arena.open(call, command, shared ?? plain, layout);
      if (slots === 1) return instance;
      schedule = newSchedule(slots);
      invitation = {
        task: task.name,
        parameters,
        module: instance.module,
        memory: instance.memory,
        schedule,
      };
      return instance;
    } catch (error) {
      if (!shared) throw error;
      const instance = arena.open(call, { ...command, isShared: false }, plain, layout);
      report({ type: 'unshared', why: 'the engine refused a shared memory', hasPlainMemory: true });
      return instance;
    }
  };

  let hasParts = false;
  const runParts: TaskContext['runParts'] = (shape, doPart) => {
    if (!schedule) return runPartsInOrder(shape, doPart);
    hasParts = true;
    sendInvitations();
    return claimParts(schedule, 0, shape, doPart);
  };

  async function run(): Promise<Outcome> {
    const stopHelpers = () => (schedule ? close(schedule) : []);
    const onProgress = (fraction: number) => report({ type: 'progress', fraction });
    let kept: readonly Bytes[] = [];
    try {
      const context = {
        call,
        runner: 'worker' as const,
        modules: builds.map((build) => build.plain),
        open,
        runParts,
        stopHelpers,
      };
      const started = task.start(parameters, inputs, context);
      const outputs = await runInSlices(
        execute(started, command.wantsProgress ? onProgress : undefined, () => isStopped),
        slots === 1,
      );
      kept = outputs ?? [];
      return { outputs, capacityKiB: arena.capacityKiB };
    } catch (error) {
      if (error !== WRONG_ANSWER && error !== REDO_ON_CALLER) throw error;
      kept = inputs;
      return { redo: { why: error, inputs }, capacityKiB: arena.capacityKiB };
    } finally {
      // An input whose buffer goes back is the calling thread's to wipe.
      wipe(...inputs.filter((input) => !kept.some(({ buffer }) => buffer === input.buffer)));
    }
  }

  return {
    outcome: run(),
    invite(port) {
      waiting.push(port);
      // Before `runParts` has begun, the state in the memory is not ready for a helper.
      if (hasParts) sendInvitations();
    },
    stop(deadThread) {
      isStopped = true;
      if (schedule && deadThread) vacate(schedule, deadThread);
    },
  };
}
