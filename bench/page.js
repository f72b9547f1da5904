// docs/performance.md: the template, around a section for each report. A comment names each section,
// so that one can be replaced while the others keep their figures.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/run.js';

const PAGE = 'docs/performance.md';
const SECTION = /<!-- (\w+) -->\n\n(.*?)\n\n<!-- \/\1 -->/gs;

const read = (file) => readFileSync(join(root, file), 'utf8');

function listPeers() {
  return Object.entries(JSON.parse(read('bench/package.json')).devDependencies)
    .filter(([name]) => /argon2|bcrypt|hash-wasm|noble|sodium/.test(name))
    .map(([name, version]) => `${name} ${version.replace(/.*@/, '')}`)
    .join(', ');
}

/** Writes the page with these sections' texts replaced. `order` has the names of all reports. */
export function writePage(order, changed) {
  const kept = [...read(PAGE).matchAll(SECTION)].map(([, name, text]) => [name, text]);
  const texts = { ...Object.fromEntries(kept), ...changed };
  const fields = {
    reports: order.map((name) => `\`${name}\``).join(', '),
    peers: listPeers(),
    sections: order
      .filter((name) => texts[name])
      .map((name) => `<!-- ${name} -->\n\n${texts[name]}\n\n<!-- /${name} -->`)
      .join('\n\n'),
  };
  writeFileSync(
    join(root, PAGE),
    read('bench/performance.template.md').replace(/\{(\w+)\}/g, (_, field) => fields[field]),
  );
}
