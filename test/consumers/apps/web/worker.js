import * as hashlanes from '../../node_modules/hashlanes/dist/web/index.js';
import { check } from '../check.js';

postMessage(await check(hashlanes));
