import * as hashlanes from 'hashlanes';
import { check } from '../check.js';

console.log(await check(hashlanes));
