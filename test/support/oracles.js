// What the rows of test/support/rows are made of.
import { createHash } from 'node:crypto';
import fc from 'fast-check';

export const bytes = (minLength, maxLength) => fc.uint8Array({ minLength, maxLength, size: 'max' });
export const upTo = (max) => fc.integer({ min: 1, max });

export const anyLength = { outputLength: upTo(400) };
export const customized = { ...anyLength, customization: bytes(0, 300) };
export const keyed = { ...customized, key: bytes(1, 300) };

// An oracle is another library's function of a message and our options.
export const node = (algorithm) => ({
  library: 'node:crypto',
  takes: algorithm.startsWith('shake') ? ['outputLength'] : [],
  hash: (message, options) => createHash(algorithm, options).update(message).digest(),
});

const NOBLE_NAMES = {
  outputLength: 'dkLen',
  customization: 'personalization',
  functionName: 'NISTfn',
  domain: 'D',
  blockSize: 'blockLen',
};
export const noble = (hash) => ({
  library: '@noble/hashes',
  hash: (message, options) =>
    hash(
      message,
      Object.fromEntries(
        Object.entries(options).map(([name, value]) => [NOBLE_NAMES[name] ?? name, value]),
      ),
    ),
});
