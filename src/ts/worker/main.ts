// The entry of a worker that runs every task: embedded in the library as text, and shipped as
// `hashlanes/worker`.
import { digestTask } from '../hashes/digest-task.js';
import { pbkdf2Task } from '../hashes/pbkdf2-task.js';
import { kdfTask } from '../kdf/task.js';
import { serve } from './serve.js';

serve([kdfTask, digestTask, pbkdf2Task]);
