// A worker takes the pool's commands until it is terminated.
import { listen, parentPort, whyMemoryCannotBeShared } from '#platform';
import { type HashlanesError, messageOf } from '../common/errors.js';
import type { Task } from '../task/contract.js';
import { buffersOf, type Command, type Outcome } from '../task/messages.js';
import { type Assignment, report } from './assignment.js';
import { help } from './helper.js';
import { own } from './owner.js';

function describeFailure(error: unknown): Outcome {
  const { name, code } = error as HashlanesError;
  return {
    failure: { code: name === 'HashlanesError' ? code : undefined, message: messageOf(error) },
  };
}

let current: Assignment | undefined;

async function begin(assignment: Assignment): Promise<void> {
  current = assignment;
  const outcome = await assignment.outcome.catch(describeFailure);
  current = undefined;
  report({ type: 'done', ...outcome }, buffersOf(outcome.outputs ?? outcome.redo?.inputs ?? []));
}

export function serve(tasks: readonly Task[]): void {
  const taskNamed = (name: string) => tasks.find((task) => task.name === name) as Task;
  function obey(command: Command): void {
    if (command.type === 'run') begin(own(command, taskNamed(command.task)));
    else if (command.type === 'help') begin(help(command, taskNamed));
    else if (command.type === 'invite') current?.invite?.(command.port);
    else if (command.type === 'stop') current?.stop(command.deadThread);
  }

  listen(parentPort(), obey, () => {
    throw new Error('its message was unreadable'); // The pool hears of it as this worker's failure.
  });
  report({ type: 'ready', whyUnshared: whyMemoryCannotBeShared() });
}
