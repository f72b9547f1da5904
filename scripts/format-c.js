// Runs clang-format over all C. With --check it changes nothing, and fails on any difference.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './run.js';
import { clangFormat } from './wasm/toolchain.js';

const files = ['src/c', 'test/native/c'].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((file) => /\.[ch]$/.test(file))
    .map((file) => join(folder, file)),
);

clangFormat([...(process.argv.includes('--check') ? ['--dry-run', '--Werror'] : ['-i']), ...files]);
