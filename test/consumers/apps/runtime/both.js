import { createRequire } from 'node:module';
import * as imported from 'hashlanes';
import { check } from '../check.js';

const required = createRequire(import.meta.url)('hashlanes');
const results = await Promise.all([check(imported), check(required)]);
console.log(`[${results}, ${imported.configure === required.configure}]`);
