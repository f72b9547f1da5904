import { compile } from '../wasm/compile.js';
import type { Build } from '../wasm/kernel.js';
import { selectBuild } from '../wasm/select.js';
import { Session } from './session.js';
import type { Config, HashSpec } from './spec.js';

/**
 * The session of a hash's kernel on this thread, opened. The caller closes it, and runs no one
 * else's code until then.
 */
export function openSession(spec: HashSpec, config: Config, needsByteOptions: boolean): Session {
  // Kept on the build, since a look-up in a Map is a twentieth of a short call.
  const build: Build & { session?: Session | undefined } = selectBuild(spec.kernel);
  build.session ??= new Session(spec, compile(spec.name, build), () => {
    build.session = undefined;
  });
  const { session } = build;
  session.open(spec, config, needsByteOptions);
  return session;
}
