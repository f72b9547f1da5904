// The kernels' constant tables, computed from their definitions and written to src/c/tables.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../run.js';
import { arirang } from './arirang.js';
import { blake } from './blake.js';
import { groestl } from './groestl.js';
import { keccak } from './keccak.js';
import { lsh } from './lsh.js';
import { rfsb } from './rfsb.js';
import { roots } from './roots.js';
import { whirlpool } from './whirlpool.js';

/** Each gives the tables of a header: name, bits in an entry, origin and entries. */
const HEADERS = { arirang, blake, groestl, keccak, lsh, rfsb, roots, whirlpool };

function declare([name, bits, origin, entries]) {
  const digits = bits / 4;
  const alignment = bits > 8 && entries.length >= 1024 ? '_Alignas(64) ' : ''; // On cache lines.
  const perLine = Math.floor(96 / (digits + 4));
  const text = entries.map((entry, i) => {
    const literal = `0x${entry.toString(16).toUpperCase().padStart(digits, '0')},`;
    return (i % perLine === 0 ? '\n    ' : ' ') + literal;
  });
  return `// ${origin}\nstatic const ${alignment}uint${bits}_t ${name}[${entries.length}] = {${text.join('')}\n};\n`;
}

export function writeTables() {
  const folder = join(root, 'src/c/tables');
  mkdirSync(folder, { recursive: true });
  const head =
    '// Written by scripts/tables.\n// clang-format off\n#pragma once\n\n#include <stdint.h>\n';
  for (const [name, tables] of Object.entries(HEADERS)) {
    writeFileSync(join(folder, `${name}.h`), [head, ...tables().map(declare)].join('\n'));
  }
}
