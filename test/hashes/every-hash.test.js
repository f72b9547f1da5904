// The suite that every hash runs, in every build.
import fc from 'fast-check';
import { configure, hashStream, hmac } from 'hashlanes';
import { beforeEach, describe, expect, test } from 'vitest';
import { decode, decodeOptions, hex, pattern } from '../support/bytes.js';
import { answers, savedStates } from '../support/fixtures.js';
import { EVERY_HASH_IN_EVERY_BUILD, EXPORTS, HASHES } from '../support/hashes.js';
import { anyOptions, feed, inputOf } from '../support/inputs.js';
import { thrownBy } from '../support/setups.js';
import { describeWithVectors, loadVectors } from '../support/vectors.js';

const MESSAGE = pattern(200_000);

test('the table has every hash that is exported', () => {
  const exported = Object.keys(EXPORTS).filter((name) => EXPORTS[name].blockLength);
  expect(HASHES.map(({ name }) => name).sort()).toEqual(exported.sort());
});

function checkVectors(hash, vectors) {
  for (const { input, options, output } of vectors) {
    const [message, given] = [decode(input), decodeOptions(options)];
    const label = JSON.stringify([input.pattern ?? message.length, options]).slice(0, 200);
    expect(hex(hash(message, given)), label).toBe(output);
    const cut = Math.floor(message.length / 3);
    const hasher = feed(feed(hash.create(given), message.slice(0, cut)), message.slice(cut));
    expect(hasher.digest('hex'), label).toBe(output);
  }
}

describe.each(EVERY_HASH_IN_EVERY_BUILD)('$name, $build', (row) => {
  const { name, hash, simd, stride, plain } = row;
  beforeEach(() => configure({ simd }));

  // Near a multiple of a block or of half a stride, or anywhere up to past the kernel's window.
  const near = (unit) =>
    fc
      .tuple(fc.nat(6), fc.integer({ min: -2, max: 2 }))
      .map(([n, off]) => Math.max(0, n * unit + off));
  const length = fc.oneof(
    near(hash.blockLength),
    near(stride / 2),
    fc.nat(3 * stride),
    fc.nat(70_000),
  );
  const options = anyOptions(row, { requiredKeys: row.needsKey ? ['key'] : [] });
  const forAll = (numRuns, ...parts) => fc.assert(fc.property(...parts), { seed: 7693, numRuns });

  test('gives the known answers', () => checkVectors(hash, answers[name].cases));

  test('states its name and default length', () => {
    expect(hash.name).toBe(name);
    expect(hash(inputOf(row), plain)).toHaveLength(hash.outputLength);
  });

  test.each(row.oracles)('agrees with $library', (oracle) => {
    const taken = oracle.takes?.map((option) => [option, row.options[option]]);
    const given = anyOptions(taken ? { options: Object.fromEntries(taken) } : row);
    forAll(25, length, given, (size, { ...chosen }) => {
      const bytes = MESSAGE.subarray(1, 1 + size);
      const message = row.isTuple ? [bytes, bytes.subarray(0, size % 40)] : bytes;
      expect(hex(hash(message, chosen))).toBe(hex(oracle.hash(message, chosen)));
    });
  });

  if (!row.isTuple)
    test('hashes text as its UTF-8, in one call and in short updates', () => {
      const piece = fc.oneof(
        fc.string({ unit: 'binary' }),
        fc.constantFrom('\ud800', '€'.repeat(170), '€'.repeat(21_845)),
      );
      forAll(6, fc.array(piece, { maxLength: 12 }), (pieces) => {
        const hasher = hash.create(plain);
        for (const text of pieces) hasher.update(text);
        const bytes = Buffer.concat(pieces.map((text) => Buffer.from(text)));
        expect(hasher.bytesHashed).toBe(bytes.length);
        expect(hash.restore(hasher.save()).digest()).toEqual(hash(bytes, plain));
        expect(hash(pieces.join(''), plain)).toEqual(hash(bytes, plain));
      });
    });

  test('gives one digest however the input is split, cloned, saved or moved between builds', () => {
    const step = fc.tuple(length, fc.constantFrom('update', 'clone', 'save', 'other build'));
    forAll(25, fc.array(step, { maxLength: 5 }), options, (steps, given) => {
      let hasher = hash.create(given);
      let at = 0;
      const pieces = [];
      for (const [size, action] of steps) {
        pieces.push(MESSAGE.subarray(at, at + size));
        hasher.update(pieces.at(-1));
        at += pieces.at(-1).length;
        const original = hasher;
        if (action === 'update') continue;
        hasher = action === 'clone' ? original.clone() : hash.restore(original.save());
        original.update('no concern of the copy').digest();
        configure({ simd: action === 'other build' ? !simd : simd });
      }
      expect(hasher.bytesHashed).toBe(at);
      expect(hasher.digest()).toEqual(hash(inputOf(row, ...pieces), given));
    });
  });

  test('gives the same digest a byte at a time', () => {
    const message = MESSAGE.subarray(0, 2 * stride + 600);
    const pieces = Array.from(message, (_, at) => message.subarray(at, at + 1));
    const whole = row.isTuple ? pieces : message;
    expect(feed(hash.create(plain), pieces).digest()).toEqual(hash(whole, plain));
  });

  test('restores saved state of every version, and writes the latest of them', () => {
    const latest = new Map();
    for (const { answer, cut, state } of savedStates[name]) {
      const { input, options: given, output } = answers[name].cases[answer];
      const message = decode(input);
      const restored = hash.restore(Buffer.from(state, 'base64'));
      expect(feed(restored, message.slice(cut)).digest('hex')).toBe(output);
      const saved = feed(hash.create(decodeOptions(given)), message.slice(0, cut)).save();
      latest.set(Buffer.from(saved).toString('base64'), state);
    }
    expect(latest.size).toBeGreaterThan(0);
    for (const [saved, state] of latest) expect(saved).toBe(state);
  });

  test('refuses damaged, cut-off and foreign state', () => {
    const saved = hash.create(plain).update('some input').save();
    const foreign = HASHES.filter((other) => other.name !== name).map((other) =>
      Buffer.from(savedStates[other.name][0].state, 'base64'),
    );
    const damaged = Array.from(saved, (byte, at) => saved.with(at, byte ^ (1 << (at % 8))));
    const cutOff = Array.from(saved, (_, at) => saved.subarray(0, at));
    const states = [...damaged, ...cutOff, Uint8Array.of(...saved, 0), ...foreign];
    const codes = states.map((state) => thrownBy(() => hash.restore(state)).code);
    expect(new Set(codes)).toEqual(new Set(['INVALID_STATE']));
  });

  test(row.isXof ? 'squeezes the same bytes in any pieces' : 'has no squeeze', () => {
    if (!row.isXof) return void expect(hash.create(plain).squeeze).toBeUndefined();
    forAll(15, length, fc.array(length, { maxLength: 4 }), (size, pieces) => {
      const message = MESSAGE.subarray(0, size);
      let hasher = hash.create(plain).update(message);
      const output = [1, ...pieces].map((piece) => {
        hasher = hash.restore(hasher.clone().save());
        return hasher.squeeze(piece);
      });
      const joined = Buffer.concat(output);
      expect(joined.equals(hash(message, { ...plain, outputLength: joined.length }))).toBe(true);
    });
  });

  const refusal = (row.isChecksum && 'is a checksum') || (row.isTuple && 'hashes a tuple');

  test(refusal ? 'is refused by hmac' : 'works in hmac as RFC 2104 defines it', () => {
    if (refusal) return void expect(() => hmac(hash, 'key', '')).toThrow(refusal);
    for (const keyLength of [0, hash.blockLength, hash.blockLength + 1]) {
      const key = pattern(keyLength);
      const block = new Uint8Array(hash.blockLength);
      block.set(keyLength > block.length ? hash(key, plain) : key);
      const padded = (pad, rest) =>
        hash(Buffer.concat([block.map((byte) => byte ^ pad), rest]), plain);
      expect(hmac(hash, key, 'message', plain)).toEqual(
        padded(0x5c, padded(0x36, Buffer.from('message'))),
      );
    }
  });

  test(row.isTuple ? 'is refused by hashStream' : 'works in hashStream', async () => {
    if (row.isTuple) return expect(hashStream(hash, [])).rejects.toThrow(refusal);
    const [given] = fc.sample(options, { seed: 1, numRuns: 1 });
    const chunks = [MESSAGE.subarray(0, 77), MESSAGE.subarray(77)];
    expect(await hashStream(hash, chunks, given)).toEqual(hash(MESSAGE, given));
  });
});

describeWithVectors('hash conformance', () => {
  test.each(EVERY_HASH_IN_EVERY_BUILD)('$name, $build', ({ name, hash, simd }) => {
    configure({ simd });
    checkVectors(
      hash,
      loadVectors(name).filter(({ slow }) => !slow),
    );
  });
});
