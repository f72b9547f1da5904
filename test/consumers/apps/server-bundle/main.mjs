import { configure } from 'hashlanes';
import legacy from './legacy.cjs';

configure({ maxQueue: 2, threads: 1 });
Promise.allSettled(Array.from({ length: 20 }, () => legacy.hash())).then((results) =>
  console.log(results.filter(({ reason }) => reason?.code === 'QUEUE_FULL').length),
);
