// Finds the C toolchain, or installs it from conda-forge into the user's cache.
import { execFile } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { condaBin } from '../programs.js';
import { outputOf, root, run } from '../run.js';

// Both are pinned, so that a rebuild matches wasm/ byte for byte.
const EMSCRIPTEN = '4.0.9';
const CLANG = '21.1.8';

/** The environment in which the pinned tools come first on PATH. */
function pinnedEnvironment() {
  const packages = [`emscripten=${EMSCRIPTEN}`, `clang=${CLANG}`, `clang-format=${CLANG}`];
  const bin = condaBin(`emscripten-${EMSCRIPTEN}-clang-${CLANG}`, packages);
  return { ...process.env, PATH: bin + delimiter + process.env.PATH };
}

const hasVersion = (program, version) => outputOf(program, ['--version'])?.includes(` ${version}`);

/** Async functions that run `emcc`, and its own `wasm-ld` and `wasm-dis`. */
export function findEmscripten() {
  const env = hasVersion('emcc', EMSCRIPTEN) ? process.env : pinnedEnvironment();
  const llvm = outputOf('em-config', ['LLVM_ROOT'], { env });
  if (!llvm) throw new Error('em-config, which comes with Emscripten, did not run.');
  if (!hasVersion(join(llvm, 'clang'), CLANG))
    console.warn(`Clang in ${llvm} is not version ${CLANG}: the output will differ from wasm/.`);
  const binaryen = outputOf('em-config', ['BINARYEN_ROOT'], { env });
  const options = { cwd: root, env, maxBuffer: Infinity };
  const runner = (program) => (args) => promisify(execFile)(program, args, options);
  return {
    compile: runner('emcc'),
    link: runner(join(llvm, 'wasm-ld')),
    disassemble: runner(join(binaryen, 'bin/wasm-dis')),
  };
}

export function clangFormat(args) {
  const env = hasVersion('clang-format', CLANG) ? process.env : pinnedEnvironment();
  run('clang-format', args, { env });
}
