// Helping with another worker's job, in that worker's memory.
import { listen } from '#platform';
import type { Steps, Task } from '../task/contract.js';
import type { HelpCommand, Invitation } from '../task/messages.js';
import { claimParts, visit } from '../task/schedule.js';
import { runInSlices } from '../task/steps.js';
import { instantiate } from '../wasm/arena.js';
import { type Assignment, CANNOT_POST, report } from './assignment.js';

/** The smallest page of any system, in 32-bit words. */
const SYSTEM_PAGE_WORDS = 1024;
const WORDS_PER_VISIT = 16 * SYSTEM_PAGE_WORDS;

/**
 * Takes a fresh memory's page faults off its owner, for whom they are a third of a first hash. The
 * exchange faults as a write does, and changes no value, whatever the owner writes meanwhile.
 */
function* pageIn(
  { memory, schedule }: Invitation,
  threadIndex: number,
  isLeaving: () => boolean,
): Steps<void> {
  const words = new Int32Array(memory.buffer);
  let at = 0;
  function touchSome(): boolean {
    for (
      const end = Math.min(at + WORDS_PER_VISIT, words.length);
      at < end;
      at += SYSTEM_PAGE_WORDS
    )
      Atomics.compareExchange(words, at, 1, 1);
    return at < words.length;
  }
  while (!isLeaving() && visit(schedule, threadIndex, touchSome)) yield;
}

function* doParts(
  invitation: Invitation,
  task: Task,
  threadIndex: number,
  isLeaving: () => boolean,
): Steps<void> {
  const { parameters, module, memory, schedule } = invitation;
  // Instantiating writes to the memory, which may have gone on to another job by now.
  const instance = visit(schedule, threadIndex, () => instantiate(module, memory));
  if (!instance || !task.help) return;
  yield* task.help(parameters, instance, threadIndex, (shape, doPart) =>
    claimParts(schedule, threadIndex, shape, doPart, isLeaving),
  );
}

export function help(
  { port, threadIndex, isPaging }: HelpCommand,
  taskNamed: (name: string) => Task,
): Assignment {
  let isAskedToLeave = false;
  const isLeaving = () => isAskedToLeave;
  let giveUp: (nothing?: undefined) => void;
  const invited = new Promise<Invitation | undefined>((resolve) => {
    giveUp = resolve;
    listen(port, resolve, () => {
      report({ type: 'unshared', why: CANNOT_POST });
      giveUp();
    });
  });
  return {
    outcome: invited.then(async (invitation) => {
      port.close();
      if (!invitation) return {};
      await runInSlices(
        isPaging
          ? pageIn(invitation, threadIndex, isLeaving)
          : doParts(invitation, taskNamed(invitation.task), threadIndex, isLeaving),
      );
      return {};
    }),
    stop() {
      isAskedToLeave = true;
      giveUp();
    },
  };
}
