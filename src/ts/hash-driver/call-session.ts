import { compile } from '../wasm/compile.js';
import type { Build } from '../wasm/kernel.js';
import { selectBuild } from '../wasm/select.js';
import type { Config, HashSpec } from './facts.js';
import { MAX_OPTION_BYTES, WORKSPACE_BYTES } from './layout.js';
import { separateWorkspace, workspaceForCalls } from './memory.js';
import { optionBytesOf, Session } from './session.js';

/** A build keeps its session itself, since a look-up in a Map is a twentieth of a short call. */
type BuildWithSession = Build & { session?: Session | undefined };

function keptSession(spec: HashSpec, build: BuildWithSession): Session {
  const module = compile(spec.name, build);
  const workspace = workspaceForCalls(spec.name, spec.kernel.layout, () => {
    build.session = undefined;
  });
  build.session = new Session(spec, module, workspace);
  return build.session;
}

function largeSession(spec: HashSpec, config: Config, build: Build): Session {
  const module = compile(spec.name, build);
  const length = WORKSPACE_BYTES + optionBytesOf(config);
  return new Session(spec, module, separateWorkspace(spec.name, spec.kernel.layout, length));
}

/**
 * The session of a hash's kernel on this thread, opened. The caller closes it, and runs no one
 * else's code until then.
 */
export function openSession(spec: HashSpec, config: Config, needsByteOptions: boolean): Session {
  const build: BuildWithSession = selectBuild(spec.kernel);
  const isLarge = needsByteOptions && optionBytesOf(config) > MAX_OPTION_BYTES;
  const session = isLarge
    ? largeSession(spec, config, build)
    : (build.session ?? keptSession(spec, build));
  session.open(spec, config, needsByteOptions);
  return session;
}
