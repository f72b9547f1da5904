// Checks .github/workflows with actionlint.
import { join } from 'node:path';
import { condaBin } from './programs.js';
import { run } from './run.js';

run(join(condaBin('actionlint-1.7.12', ['actionlint=1.7.12']), 'actionlint'), []);
