// Compiles the kernels of src/c for this machine, with the clang on PATH.
import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { KERNELS } from '../../scripts/wasm/kernels.js';
import { memoryFlagsOf } from '../../scripts/wasm/layouts.js';
import { root } from '../support/node.js';

const SIMD = ['-D__wasm_simd128__', '-mssse3'];
const BUILD_FLAGS = {
  scalar: [],
  simd: SIMD,
  wide: [...SIMD, '-DWIDE'],
  arm64: [...SIMD, '-DMANY_REGISTERS'],
  'few-shuffles': [...SIMD, '-DFEW_SHUFFLES'],
  relaxed: [...SIMD, '-D__wasm_relaxed_simd__'],
};

export const SANITIZERS = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all'];

/** Every shipped module but the 64-bit Argon2, which natively is the same as the other. */
export const MODULES = Object.entries(KERNELS)
  .filter(([, { kdf }]) => !kdf?.is64Bit)
  .flatMap(([kernel, { builds, kdf }]) => builds.map((build) => ({ kernel, build, isKdf: !!kdf })));

/** Links a module with a file of c/, in a new folder under `parent`, and gives the program's path. */
export async function compile({ kernel, build }, driver, options, parent) {
  const { sources, flags } = KERNELS[kernel];
  const program = join(mkdtempSync(join(parent, `${kernel}-${build}-`)), 'program');
  const args = [
    ...[
      '-std=gnu17',
      '-gdwarf-4',
      '-Wall',
      '-Wextra',
      '-Werror',
      '-Wno-psabi',
      '-Wno-pass-failed',
      '-Itest/native/c',
    ],
    ...options,
    ...BUILD_FLAGS[build],
    ...flags,
    ...memoryFlagsOf(KERNELS[kernel]),
    ...[...sources, 'wipe.c'].map((source) => `src/c/${source}`),
    ...[`test/native/c/${driver}.c`, '-o', program],
  ];
  // A later -Os among the kernel's own flags must not override -O0.
  if (options.includes('-O0')) args.push('-O0');
  await promisify(execFile)('clang', args, { cwd: root });
  return program;
}

/** Feeds a program its input. */
export function execute(program, args, input) {
  return new Promise((resolve) => {
    const child = execFile(program, args, { maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      resolve({
        code: error ? (error.code ?? error.signal) : 0,
        lines: stdout.split('\n').slice(0, -1),
        stderr,
      }),
    );
    child.stdin.on('error', () => {}).end(input); // Its exit code tells why it stopped reading.
  });
}
