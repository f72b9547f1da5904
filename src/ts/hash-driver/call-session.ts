// The session of a call that ends before any other code runs.

import { buildFor } from '../wasm/choose-build.js';
import { compile } from '../wasm/compile.js';
import { beginWork, finishWork } from '../wasm/cut-short.js';
import type { Build } from '../wasm/kernel.js';
import { wipeValues } from './checked-options.js';
import type { Config, HashSpec, Values } from './facts.js';
import { MAX_OPTION_BYTES, WORKSPACE_BYTES } from './layout.js';
import { separateWorkspace, workspaceForCalls } from './memory.js';
import { optionBytesOf, Session } from './session.js';

class CallSession extends Session {
  /** The options of the present call, which may be keys. */
  values: Values | undefined;

  recover(): void {
    this.workspace.recover();
    wipeValues(this.values ?? []);
  }

  override close(): void {
    super.close();
    this.values = undefined;
    finishWork();
  }
}

/** A build keeps its session itself. Making one for each call would add a quarter to a short one's time. */
type BuildWithSession = Build & { session?: CallSession | undefined };

function keptSession(spec: HashSpec, build: BuildWithSession): CallSession {
  const module = compile(spec.name, build);
  const workspace = workspaceForCalls(spec.name, spec.kernel.layout, () => {
    build.session = undefined;
  });
  beginWork(workspace); // A kernel that is new here derives its tables in the workspace.
  build.session = new CallSession(spec, module, workspace);
  finishWork();
  return build.session;
}

function largeSession(spec: HashSpec, config: Config, build: Build): CallSession {
  const module = compile(spec.name, build);
  const length = WORKSPACE_BYTES + optionBytesOf(config);
  return new CallSession(spec, module, separateWorkspace(spec.name, spec.kernel.layout, length));
}

/**
 * The session of a hash's kernel on this thread, opened. The caller closes it, and runs no one
 * else's code until then.
 */
export function openSession(
  spec: HashSpec,
  config: Config,
  needsByteOptions: boolean,
  scratchBytes = 0,
): Session {
  const build: BuildWithSession = buildFor(spec.kernel);
  const isLarge = needsByteOptions && optionBytesOf(config) > MAX_OPTION_BYTES;
  const session = isLarge
    ? largeSession(spec, config, build)
    : (build.session ?? keptSession(spec, build));
  beginWork(session);
  session.values = config.values;
  session.open(spec, config, needsByteOptions, scratchBytes);
  return session;
}
