// Runs a workload in a process of its own: once for a trace, or again and again for its time.
//
//   node bench/model/run.js <JSON from runOf> [rounds]
import { readFileSync } from 'node:fs';

const { file, isShared, stackTop, words, setUp, call } = JSON.parse(process.argv[2]);
const rounds = Number(process.argv[3] ?? 0);

const bytes = readFileSync(file);
if (isShared) bytes[bytes.indexOf('memory\x02') + 7] |= 2; // As src/ts/wasm/compile.ts does.
const memory = new WebAssembly.Memory({ initial: 256, maximum: 65_536, shared: isShared });
const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } });
const bind = ([name, ...args]) => exports[name].bind(undefined, ...args);

if (stackTop) exports.__stack_pointer.value = stackTop;
new Uint32Array(memory.buffer, words[0]).set(words[1]);
bind(setUp)();
const work = bind(call);
work();

/** Each multiplication waits for the one before, and takes three cycles on Intel's and AMD's cores. */
const CYCLES_PER_CHAIN = 3 * 4 * 25_000;
let product = 3;
function chain() {
  let x = product;
  for (let i = 0; i < 25_000; i++) {
    x = Math.imul(x, x);
    x = Math.imul(x, x);
    x = Math.imul(x, x);
    x = Math.imul(x, x);
  }
  product = x;
}

function msFor(run) {
  const start = performance.now();
  for (let i = 0; i < 20; i++) run();
  return performance.now() - start;
}

// A virtual machine hides the cycle counter, so the chain serves as the clock.
const cycles = Array.from(
  { length: rounds },
  () => (CYCLES_PER_CHAIN * msFor(work)) / msFor(chain),
);
if (rounds > 0) console.log(JSON.stringify(cycles));
