// What is TupleHash's own. every-hash.test.js has the rest.
import { tuplehash128 } from 'hashlanes';
import { expect, test } from 'vitest';
import { watchBuffers } from '../support/buffers.js';
import { pattern } from '../support/bytes.js';
import { thrownBy } from '../support/setups.js';

test('an element of a tuple may be any kind of input', () => {
  const bytes = new TextEncoder().encode('pä');
  expect(tuplehash128(['pä', bytes.buffer, new DataView(bytes.buffer)])).toEqual(
    tuplehash128([bytes, bytes, bytes]),
  );
});

test.each([
  ['abc', 'input must be an array of strings, ArrayBuffers or views, got string'],
  [pattern(3), 'input must be an array of strings, ArrayBuffers or views, got Uint8Array'],
  [['a', 1], 'input[1] must be a string, an ArrayBuffer or a view of one, got number'],
  [[['a']], 'input[0] must be a string, an ArrayBuffer or a view of one, got Array'],
  [Array(1), 'input[0] must be a string, an ArrayBuffer or a view of one, got undefined'],
])('what is no tuple is refused: case %#', (input, message) => {
  expect(thrownBy(() => tuplehash128(input))).toEqual(new TypeError(`tuplehash128: ${message}`));
});

test('a tuple that fails at a later element leaves no copy of the earlier ones', () => {
  const dirtyBuffers = watchBuffers();
  expect(() => tuplehash128(['a secret', null], { customization: 'app' })).toThrow(TypeError);
  expect(dirtyBuffers()).toBe(0);
});
