// The built-in worker of passwords.ts, which needs only one of the tasks.
import { kdfTask } from '../kdf-driver/task.js';
import { serve } from '../worker/serve.js';

serve([kdfTask]);
