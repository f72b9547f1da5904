import { expand_message_xmd, expand_message_xof } from '@noble/curves/abstract/hash-to-curve.js';
import { ecdsa } from '@noble/curves/abstract/weierstrass.js';
import { secp256k1 } from '@noble/curves/secp256k1.js';
import { blake2b, blake2s } from '@noble/hashes/blake2.js';
import { blake3 } from '@noble/hashes/blake3.js';
import { hkdf } from '@noble/hashes/hkdf.js';
import { hmac } from '@noble/hashes/hmac.js';
import { ripemd160, sha1 } from '@noble/hashes/legacy.js';
import { pbkdf2 } from '@noble/hashes/pbkdf2.js';
import { sha256, sha512 } from '@noble/hashes/sha2.js';
import { keccak_256, sha3_256, shake128, shake256 } from '@noble/hashes/sha3.js';
import * as hashlanes from 'hashlanes';
import { toNoble } from 'hashlanes/compat/noble';
import { expect, test } from 'vitest';
import { watchBuffers } from '../support/buffers.js';
import { pattern } from '../support/bytes.js';

const NOBLE = {
  sha1,
  sha256,
  sha512,
  ripemd160,
  sha3_256,
  keccak256: keccak_256,
  blake2b,
  blake2s,
  blake3,
};

test.each(Object.entries(NOBLE))("noble's constructions take %s", (name, theirs) => {
  const ours = toNoble(hashlanes[name]);
  expect([ours.outputLen, ours.blockLen]).toEqual([theirs.outputLen, theirs.blockLen]);
  for (const length of [0, theirs.blockLen, theirs.blockLen + 1, 3000]) {
    const [key, message] = [pattern(length), pattern(length + 7)];
    for (const use of [
      (hash) => hash(message),
      (hash) => hmac(hash, key, message),
      (hash) => hmac.create(hash, key).update(key).clone().update(message).digest(),
      (hash) => hkdf(hash, key, message, message, 200),
      (hash) => pbkdf2(hash, key, message, { c: 3, dkLen: 100 }),
      (hash) => expand_message_xmd(message, 'a domain', 100, hash),
    ])
      expect(use(ours), `${use} at ${length}`).toEqual(use(theirs));
  }
});

test.each(Object.entries({ shake128, shake256 }))(
  '%s has extendable output there too',
  (name, theirs) => {
    const message = pattern(300);
    for (const use of [
      (hash) => hash.canXOF,
      (hash) => expand_message_xof(message, 'a domain', 100, 128, hash),
      (hash) => expand_message_xof(message, pattern(300), 33, 128, hash),
      (hash) => hash(message, { dkLen: 500 }),
      (hash) =>
        [hash.create().update(message)].flatMap((open) => [
          open.xof(7),
          open.clone().xofInto(new Uint8Array(200)),
        ]),
    ])
      expect(use(toNoble(hashlanes[name])), `${use}`).toEqual(use(theirs));
  },
);

test('@noble/curves signs with it as with its own', () => {
  const curve = ecdsa(secp256k1.Point, toNoble(hashlanes.sha256));
  const [key, message] = [pattern(32), pattern(100)];
  const signature = curve.sign(message, key);
  expect(signature).toEqual(secp256k1.sign(message, key));
  expect(curve.verify(signature, message, secp256k1.getPublicKey(key))).toBe(true);
});

test("the hash's options hold for every use", () => {
  const [key, message] = [pattern(16), pattern(200)];
  const hash = toNoble(hashlanes.blake2b, { key, outputLength: 20 });
  const expected = blake2b(message, { key, dkLen: 20 });
  key.fill(0);
  expect([hash.outputLen, hash(message), hash.create().update(message).digest()]).toEqual([
    20,
    expected,
    expected,
  ]);
});

test("noble's own options, and what is no hash, are refused", () => {
  const hash = toNoble(hashlanes.blake2b);
  expect(() => hash(pattern(1), { dkLen: 20 })).toThrow(TypeError);
  expect(() => hash.create({ dkLen: 20 })).toThrow(TypeError);
  expect(() => toNoble(sha256)).toThrow(/^toNoble: /);
  expect(() => hash.create().digestInto(new Uint8Array(63))).toThrow('at least 64 bytes');
});

test.each(['digest', 'destroy'])('after %s, a hasher is wiped and refuses more', (end) => {
  const [hash, message] = [toNoble(hashlanes.sha256), pattern(5000)];
  const dirtyBuffers = watchBuffers();
  const hasher = hash.create().update(message);
  expect(dirtyBuffers()).toBeGreaterThan(0);
  hasher[end]()?.fill(0);
  expect(dirtyBuffers()).toBe(0);
  for (const method of ['update', 'digest', 'clone'])
    expect(() => hasher[method](message)).toThrow('finished or destroyed');
});
