// The entry of every worker: embedded in the library as text, and shipped as `hashlanes/worker`.
import { digestTask } from '../hashes/digest-task.js';
import { kdfTask } from '../kdf/task.js';
import { serve } from './serve.js';

serve([kdfTask, digestTask]);
