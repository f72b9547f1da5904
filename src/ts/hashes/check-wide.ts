// A wide build is fast only once an experimental optimiser has rewritten it. So before each of its
// laps, it must agree with the kernel's first build.
import { areEqual, type Bytes } from '../common/bytes.js';
import { compile } from '../wasm/compile.js';
import type { Build } from '../wasm/kernel.js';
import { distrust } from '../wasm/select.js';
import { WINDOW_BYTES } from './layout.js';
import { Session } from './session.js';
import type { Config, HashSpec } from './spec.js';

/** A prime, so that no two chunks of the message are alike. */
const PERIOD = 251;

function stateAfter(message: Bytes, spec: HashSpec, config: Config, build: Build): Uint8Array {
  const session = new Session(spec, compile(spec.name, build));
  session.open(spec, config, false);
  session.feed(message);
  return session.unload().chain;
}

/** Has the build dropped if it is a wide one that disagrees. */
export function checkIfWide(spec: HashSpec, config: Config, build: Build): void {
  if (!build.name.endsWith('.wide')) return;
  const message = new Uint8Array(3 * WINDOW_BYTES);
  for (let i = 0; i < PERIOD; i++) message[i] = i;
  for (let at = PERIOD; at < message.length; at *= 2) message.copyWithin(at, 0, at);
  const expected = stateAfter(message, spec, config, spec.kernel.builds[0] as Build);
  if (!areEqual(stateAfter(message, spec, config, build), expected))
    distrust(spec.name, spec.kernel, build);
}
