// How the benchmark writes its figures into the docs.
import { expect, test } from 'vitest';
import { expectFullRun, replaceSection } from '../bench/page.js';

const section = (name, text) => `<!-- ${name} -->\n\n${text}\n\n<!-- /${name} -->`;

test('a report replaces its own section, and nothing else', () => {
  const pageWith = (text) => `Prose\n\n${section('warm', text)}\n\n${section('first', 'kept')}\n`;
  expect(replaceSection(pageWith('old'), 'warm', 'new $& $`')).toBe(pageWith('new $& $`'));
});

test.each([0, 2])('a section that stands %i times is an error', (count) => {
  const page = section('warm', 'old').repeat(count);
  expect(() => replaceSection(page, 'warm', 'new')).toThrow(`'warm', and have ${count}`);
});

test.each([
  [{ engine: 'Bun' }, '--engine'],
  [{ peer: 'phi' }, '--peer'],
  [{ rounds: '8' }, 'fewer than 9 rounds'],
])('a run that is narrowed by %o may not write', (flags, reason) => {
  expect(() => expectFullRun({ rounds: '9' })).not.toThrow();
  expect(() => expectFullRun({ rounds: '9', ...flags })).toThrow(reason);
});
