// The entry of every worker: embedded in the library as text, and shipped as `hashlanes/worker`.
import { argon2Task, helpArgon2 } from '../argon2/task.js';
import { serve } from '../pool/serve.js';
import { leavesTask } from '../streams/leaves-task.js';

serve([argon2Task, leavesTask], { [argon2Task.name]: helpArgon2 });
