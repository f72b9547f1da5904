// The entry of a worker, which takes the pool's commands until it is terminated. It is embedded in
// the library as text, and shipped as `hashlanes/worker`.
import { listen, parentPort, whyMemoryCannotBeShared } from '#platform';
import { type HashlanesError, messageOf } from '../common/errors.js';
import { pbkdf2Task } from '../hmac/pbkdf2-task.js';
import { kdfTask } from '../kdf/task.js';
import { digestTask } from '../streams/tasks/digest-task.js';
import { wholeFilesTask } from '../streams/tasks/whole-files-task.js';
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

const TASKS: readonly Task[] = [kdfTask, digestTask, wholeFilesTask, pbkdf2Task];
const taskNamed = (name: string) => TASKS.find((task) => task.name === name) as Task;
let current: Assignment | undefined;

async function begin(assignment: Assignment): Promise<void> {
  current = assignment;
  const outcome = await assignment.outcome.catch(describeFailure);
  current = undefined;
  report({ type: 'done', ...outcome }, buffersOf(outcome.outputs ?? outcome.redo?.inputs ?? []));
}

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
