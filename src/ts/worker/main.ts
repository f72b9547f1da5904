// The entry of a worker. It is embedded in the library as text, and shipped as `hashlanes/worker`.
import { pbkdf2Task } from '../hmac/pbkdf2-task.js';
import { kdfTask } from '../kdf-driver/task.js';
import { digestTask } from '../streams/tasks/digest-task.js';
import { wholeFilesTask } from '../streams/tasks/whole-files-task.js';
import { serve } from './serve.js';

serve([kdfTask, digestTask, wholeFilesTask, pbkdf2Task]);
