// The most stack that any call of a module takes, from its disassembly. A kernel has no recursion and
// no indirect calls, so that is the heaviest path through its functions.

/**
 * A function's frame, and perhaps a mask that aligns it. Clang subtracts a constant only from the
 * stack pointer: anywhere else, it adds the negative.
 */
const FRAME = /\.sub \(\w+\.get \S+\) \(i\d+\.const (\d+)\) \)(?: \(i\d+\.const -(\d+)\))?/;

function frameBytesOf(body) {
  if (!body.includes('(global.get')) return 0;
  const frame = FRAME.exec(body.replace(/\s+/g, ' '));
  if (!frame)
    throw new Error('A function uses the stack in a way that stack-depth.js cannot read.');
  const [, bytes, alignment = 0] = frame;
  return Number(bytes) + Number(alignment);
}

/** `text` is what wasm-dis prints. */
export function stackDepthOf(text) {
  const [, ...functions] = text.split(/^ \(func /m);
  const bodies = new Map(functions.map((body) => [body.split(/\s/, 1)[0], body]));
  function depthOf(name) {
    const body = bodies.get(name);
    const callees = new Set(body.match(/(?<=\(call )[^\s)]+/g));
    return frameBytesOf(body) + Math.max(0, ...[...callees].map(depthOf));
  }
  return Math.max(...[...bodies.keys()].map(depthOf));
}
