// The manual's pages and code blocks, so that tests can run them as printed.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './node.js';

export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'CONTRIBUTING.md',
  'SECURITY.md',
  'examples/README.md',
  ...readdirSync(join(root, 'docs'), { recursive: true })
    .filter((file) => file.endsWith('.md'))
    .map((file) => `docs/${file}`),
];

export const readPage = (page) => readFileSync(join(root, page), 'utf8');

/** A block that needs a test of its own has a name after its language. */
export const namedBlocksOf = (page) =>
  Object.fromEntries(
    [...readPage(page).matchAll(/^```\w+ (?!browser\n)([\w-]+)\n(.*?)^```/gms)].map(
      ([, name, code]) => [name, code],
    ),
  );
