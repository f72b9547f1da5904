import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import * as hashlanes from 'hashlanes';
import { check } from '../check.js';

if (isMainThread)
  new Worker(new URL(import.meta.url)).once('message', (result) => console.log(result));
else parentPort.postMessage(await check(hashlanes));
