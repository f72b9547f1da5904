// Writes a report into the docs. Its section lies between two comments that have its name, and the
// prose around the sections is edited in place.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/run.js';

const PAGES = ['docs/internals/performance.md', 'docs/internals/benchmarks.md'];

/** With fewer, a median is too unsteady to publish. */
const MIN_ROUNDS = 9;

const read = (file) => readFileSync(join(root, file), 'utf8');
const sectionPattern = (name) => new RegExp(`<!-- ${name} -->\n.*?<!-- /${name} -->`, 'gs');

/** Throws if these flags would measure less than the docs say. */
export function expectFullRun({ engine, peer, rounds }) {
  const narrowing = [
    engine !== undefined && '--engine',
    peer !== undefined && '--peer',
    Number(rounds) < MIN_ROUNDS && `fewer than ${MIN_ROUNDS} rounds`,
  ].filter(Boolean);
  if (narrowing.length > 0)
    throw new Error(
      `--write replaces whole sections, so it cannot go with ${narrowing.join(' or ')}.`,
    );
}

export function replaceSection(page, name, text) {
  const count = page.match(sectionPattern(name))?.length ?? 0;
  if (count !== 1) throw new Error(`The docs must have one section '${name}', and have ${count}.`);
  return page.replace(
    sectionPattern(name),
    () => `<!-- ${name} -->\n\n${text}\n\n<!-- /${name} -->`,
  );
}

const pageOf = (name) => PAGES.find((page) => sectionPattern(name).test(read(page)));

/** Some reports are only printed. */
export const hasSection = (name) => pageOf(name) !== undefined;

export function writeSection(name, text) {
  writeFileSync(join(root, pageOf(name)), replaceSection(read(pageOf(name)), name, text));
}

export function describePeers() {
  const peers = Object.entries(JSON.parse(read('bench/package.json')).devDependencies)
    .filter(([name]) => /argon2|bcrypt|hash-wasm|noble|sodium/.test(name))
    .map(([name, version]) => `${name} ${version}`);
  return `The peers are ${peers.join(', ')}, and Node's own \`node:crypto\`.`;
}
