// The built-in worker of files.ts, which derives no keys.
import { digestTask } from '../streams/tasks/digest-task.js';
import { wholeFilesTask } from '../streams/tasks/whole-files-task.js';
import { serve } from '../worker/serve.js';

serve([digestTask, wholeFilesTask]);
