import { compile } from '../wasm/compile.js';
import { selectBuild } from '../wasm/select.js';
import { type Session, type Sessions, sessionOf } from './session.js';
import type { Config, HashSpec } from './spec.js';

const sessions: Sessions = /* @__PURE__ */ new Map();

/**
 * The session of a hash's kernel on this thread, opened. The caller closes it, and runs no one
 * else's code until then.
 */
export function openSession(spec: HashSpec, config: Config, needsByteOptions: boolean): Session {
  const session = sessionOf(spec, compile(spec.name, selectBuild(spec.kernel)), sessions);
  session.open(spec, config, needsByteOptions);
  return session;
}
