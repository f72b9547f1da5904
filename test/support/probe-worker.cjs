// `hashlanes/worker`, watched from inside, with the faults that `workerData` asks for.
const { MessagePort, parentPort, workerData: faults } = require('node:worker_threads');
const { watchWasm } = require('./watch-wasm.cjs');

let role;
let timesHelping = 0;
let jobs = 0;
const inputs = [];

const watcher = watchWasm({
  disabled: faults.disabled,
  beforeFill(fills) {
    if (role !== faults.role || fills < 3) return;
    if (faults.midJob === 'exit') process.exit(7);
    if (faults.midJob === 'trap') throw new WebAssembly.RuntimeError('injected trap');
  },
  refuse: ({ shared, initial, maximum }) =>
    ({ shared, 'large maximum': maximum > initial, all: true })[faults.refuse],
});

parentPort.on('message', (message) => {
  if (message.task && message.task === faults.exitOnTask) process.exit(7);
  if (message.type === 'run') {
    inputs.push(...message.inputs);
    jobs++;
  }
  if (message.type === 'help') timesHelping++;
  // An owner counts from its first invitation, so that a fault always finds a helper on the job.
  role = { invite: 'owner', help: 'helper' }[message.type] ?? role;
  message.replyTo?.postMessage({
    ...watcher.scan(message.needles),
    timesHelping,
    jobs,
    inputs: inputs.length,
    unwipedInputs: inputs.filter((input) => input.length > 0 && input.some(Boolean)).length,
  });
});

// As in WebKit until 2022, where a port could carry neither.
const { postMessage } = MessagePort.prototype;
MessagePort.prototype.postMessage = function (message, transfer) {
  if (faults.cannotPostMemory && message.memory) structuredClone(() => {});
  return postMessage.call(this, message, transfer);
};

// A worker that is terminated saves no coverage by itself.
if (process.env.NODE_V8_COVERAGE) setInterval(require('node:v8').takeCoverage, 50);

require('hashlanes/worker');
