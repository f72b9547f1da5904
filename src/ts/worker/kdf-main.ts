// The entry of the workers until a job needs a hash kernel. A login page carries only this one.
import { kdfTask } from '../kdf/task.js';
import { serve } from './serve.js';

serve([kdfTask]);
