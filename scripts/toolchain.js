// Finds the C toolchain, or installs it from conda-forge into the user's cache.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { outputOf, run } from './run.js';

// Both are pinned, so that a rebuild matches wasm/ byte for byte.
const EMSCRIPTEN = '4.0.9';
const CLANG = '21.1.8';

const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
const prefix = join(cache, 'hashlanes', `emscripten-${EMSCRIPTEN}-clang-${CLANG}`);
const findInstaller = () =>
  ['micromamba', 'mamba', 'conda'].find((name) => outputOf(name, ['--version']));

/** The environment in which the pinned tools come first on PATH. */
function pinnedEnvironment() {
  const stamp = join(prefix, 'complete');
  if (!existsSync(stamp)) {
    const installer = findInstaller();
    if (!installer) {
      throw new Error(
        `Put Emscripten ${EMSCRIPTEN} and clang-format ${CLANG} on PATH, or install micromamba ` +
          'so that this script can fetch them.',
      );
    }
    console.log(`Installing Emscripten ${EMSCRIPTEN} into ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    const packages = [`emscripten=${EMSCRIPTEN}`, `clang=${CLANG}`, `clang-format=${CLANG}`];
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    run(installer, ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, ...packages]);
    writeFileSync(stamp, '');
  }
  return { ...process.env, PATH: join(prefix, 'bin') + delimiter + process.env.PATH };
}

const hasVersion = (program, version) => outputOf(program, ['--version'])?.includes(` ${version}`);

/** Functions that run `emcc` and its own `wasm-ld`. */
export function findEmscripten() {
  const env = hasVersion('emcc', EMSCRIPTEN) ? process.env : pinnedEnvironment();
  const llvm = outputOf('em-config', ['LLVM_ROOT'], { env });
  if (!llvm) throw new Error('em-config, which comes with Emscripten, did not run.');
  if (!hasVersion(join(llvm, 'clang'), CLANG)) {
    console.warn(`This Emscripten's clang is not ${CLANG}: the output will differ from wasm/.`);
  }
  return {
    compile: (args) => run('emcc', args, { env }),
    link: (args) => run(join(llvm, 'wasm-ld'), args, { env }),
  };
}

export function clangFormat(args) {
  const env = hasVersion('clang-format', CLANG) ? process.env : pinnedEnvironment();
  run('clang-format', args, { env });
}
