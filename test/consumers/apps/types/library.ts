// A library that leaves the types of its exports to be inferred. It is compiled, and never run.
import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import {
  blake2b,
  createKeyParameters,
  createPasswords,
  deriveKeys,
  hashFile,
  hashParts,
  hashPassword,
  hashStream,
  hashTransform,
  hmac,
  md5,
  needsRehash,
  presets,
  runtimeInfo,
  sha256,
  sha512,
  verifyPassword,
} from 'hashlanes';
import argon2, { type HashOptions, type VerifyOptions } from 'hashlanes/compat/argon2';
import { toNoble } from 'hashlanes/compat/noble';
import { commonFormats, springPbkdf2Format } from 'hashlanes/formats';
import { m14 } from 'hashlanes/research';
import 'hashlanes/worker';

export const all = { sha256, blake2b };
export const hashers = [sha256.create(), hmac.create(sha256, 'key'), m14.create()] as const;
export const info = runtimeInfo();
export const tap = hashTransform([md5, sha256]);
export const parts = hashParts([md5, sha256], 'path', { partSize: 1 });
export const ofStream = hashStream(sha256, createReadStream('path'));
export const ofHandle = open('path').then((handle) => hashFile(sha256, handle));
export const raw = argon2.hash('password', { raw: true }).then((key) => key.toString('hex'));

// Each entry declares its own copy of the types that they share, and those must fit each other.
export const spring = springPbkdf2Format({ hash: sha512, iterations: 1000, saltLength: 16 });
export const passwords = createPasswords({ formats: [...commonFormats, spring] });
export const nobleHashes = [toNoble(sha256), toNoble(blake2b, { outputLength: 32 })];
export const ofResearch = hashStream(m14, 'text', { outputLength: 8 });

// One object serves all three calls.
const options = { ...presets.owasp, secret: 'pepper' };
export const login = hashPassword('password', options).then(async (stored) => ({
  isRight: await verifyPassword(stored, 'password', options),
  isOutdated: needsRehash(stored, options),
}));

// @ts-expect-error: without the DOM's types, a source has not become `any`.
hashStream(sha256, 5);
// @ts-expect-error: nor has a signal.
hashPassword('password', { signal: 5 });
export const compatOptions: [HashOptions, VerifyOptions] = [{ timeCost: 2 }, { secret: 'pepper' }];

export const digests: Uint8Array[] = ['a', 'b'].map(sha256);
export const checked = hashTransform([md5, sha256], { expected: ['', new Uint8Array(32)] });
export const keys = deriveKeys('password', createKeyParameters(), {
  vault: { name: 'AES-GCM', length: 256 },
  login: 32,
});
export const uses = keys.then(({ vault, login }) => [vault.usages, login.subarray(1)]);
// @ts-expect-error: a CryptoKey has no bytes.
keys.then(({ vault }) => vault.byteLength);
