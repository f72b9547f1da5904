import * as hashlanes from '../../node_modules/hashlanes/dist/web/index.js';
import { check } from '../check.js';

addEventListener('message', (event) =>
  event.waitUntil(check(hashlanes).then((result) => event.source.postMessage(result))),
);
