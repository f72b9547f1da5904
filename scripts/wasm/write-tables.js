// The kernels' constant tables, computed from their definitions and written to src/c/tables.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { root } from '../run.js';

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

/**
 * A file of scripts/wasm/tables that exports a function of its own name gets a header of that name. The
 * function gives the tables: for each its name, the bits in an entry, its origin and its entries.
 */
export async function writeTables() {
  const folder = join(root, 'src/c/tables');
  mkdirSync(folder, { recursive: true });
  const head =
    '// Written by scripts/wasm/tables.\n// clang-format off\n#pragma once\n\n#include <stdint.h>\n';
  for (const file of readdirSync(join(root, 'scripts/wasm/tables'))) {
    const name = basename(file, '.js');
    const { [name]: tables } = await import(`./tables/${file}`);
    if (tables)
      writeFileSync(join(folder, `${name}.h`), [head, ...tables().map(declare)].join('\n'));
  }
}
