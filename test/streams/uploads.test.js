// Resuming an upload with `firstPart`, and checking a download with `expected`.
import { createHash, createHmac, randomBytes } from 'node:crypto';
import { createReadStream, openAsBlob } from 'node:fs';
import { open } from 'node:fs/promises';
import { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { hashParts, hashTransform, hmac, md5, sha256 } from 'hashlanes';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { hex } from '../support/bytes.js';
import { scratchFile } from '../support/files.js';
import { rejectionOf } from '../support/setups.js';

const digestOf = (name, bytes) => createHash(name).update(bytes).digest('hex');

async function partsOf(source, options) {
  const parts = [];
  for await (const { digests, ...place } of hashParts([md5, sha256], source, options))
    parts.push({ ...place, digests: digests.map(hex) });
  return parts;
}

describe.each([1000, 2 ** 20])('firstPart, with parts of %i bytes', (partSize) => {
  const bytes = randomBytes(3.5 * partSize);
  const all = [0, 1, 2, 3].map((index) => {
    const part = bytes.subarray(index * partSize, (index + 1) * partSize);
    return {
      index,
      offset: index * partSize,
      length: part.length,
      digests: ['md5', 'sha256'].map((name) => digestOf(name, part)),
    };
  });

  test.each([
    ['a path', (path) => path],
    ['a Blob', openAsBlob],
    ['a stream', (path) => createReadStream(path, { highWaterMark: partSize / 4 + 1 })],
    ['a buffer', () => bytes],
  ])('%s gives the rest of its parts', async (_, sourceOf) => {
    const path = scratchFile(bytes);
    for (const firstPart of [0, 1, 3, 4]) {
      const onProgress = vi.fn();
      expect(await partsOf(await sourceOf(path), { partSize, firstPart, onProgress })).toEqual(
        all.slice(firstPart),
      );
      expect(onProgress).toHaveBeenLastCalledWith(1, bytes.length);
    }
    await expect(partsOf(await sourceOf(path), { partSize, firstPart: 5 })).rejects.toThrow(
      'firstPart must be at most 4',
    );
  });
});

test("a file's earlier parts are not read", async () => {
  const handle = await open(scratchFile(randomBytes(3500)));
  onTestFinished(() => handle.close());
  const read = vi.spyOn(handle, 'read');
  expect(await partsOf(handle, { partSize: 1000, firstPart: 2 })).toHaveLength(2);
  expect(Math.min(...read.mock.calls.map(([, , , position]) => position))).toBe(2000);
});

test('an empty source has one part to skip, and firstPart is a whole number', async () => {
  expect(await partsOf(scratchFile(), { partSize: 5, firstPart: 1 })).toEqual([]);
  for (const firstPart of [-1, 0.5, '1', null])
    await expect(partsOf([], { partSize: 5, firstPart })).rejects.toThrow('firstPart must be');
});

describe('expected', () => {
  const bytes = randomBytes(10_000);
  const [MD5, SHA256] = ['md5', 'sha256'].map((name) => digestOf(name, bytes));

  /** How the destination ended. */
  async function download(tap, content = bytes) {
    let ending;
    const destination = new WritableStream({
      close: () => {
        ending = 'closed';
      },
      abort: ({ code }) => {
        ending = code;
      },
    });
    await new Blob([content])
      .stream()
      .pipeThrough(tap)
      .pipeTo(destination)
      .catch(() => {});
    return ending;
  }

  test.each([
    [sha256, SHA256],
    [sha256, `${SHA256.toUpperCase()}\r\n`],
    [sha256, Buffer.from(SHA256, 'hex')],
    [
      [md5, sha256],
      [Buffer.from(MD5, 'hex'), SHA256],
    ],
  ])(
    'lets the right input close its destination, and no other: case %#',
    async (hash, expected) => {
      expect(await download(hashTransform(hash, { expected }))).toBe('closed');
      const tap = hashTransform(hash, { expected });
      expect(await download(tap, bytes.subarray(1))).toBe('DIGEST_MISMATCH');
      await expect(tap.digest).rejects.toMatchObject({ code: 'DIGEST_MISMATCH' });
    },
  );

  test.each([[sha256], [[md5, sha256]]])(
    'a digest that is undefined is an error: case %#',
    (hashes) => {
      expect(() => hashTransform(hashes, { expected: undefined })).toThrow(
        /expected must be .*got undefined/,
      );
    },
  );

  test("every digest counts, and Node's pipeline never finishes the destination", async () => {
    const final = vi.fn((done) => done());
    const destination = new Writable({ write: (_chunk, _encoding, done) => done(), final });
    const tap = hashTransform([md5, sha256], { expected: [MD5, '0'.repeat(64)] });
    await expect(pipeline(Readable.from([bytes]), tap, destination)).rejects.toThrow(
      'the sha256 digest is not the expected one',
    );
    expect(final).not.toHaveBeenCalled();
  });

  test("a mismatch does not give away a MAC's right value", async () => {
    const tap = hashTransform(hmac.create(sha256, 'key'), { expected: SHA256 });
    await download(tap);
    expect((await rejectionOf(tap.digest)).message).not.toContain(
      createHmac('sha256', 'key').update(bytes).digest('hex').slice(0, 8),
    );
  });

  test.each([
    [MD5, 'expected has 16 bytes, but sha256 gives 32'],
    ['', 'expected has 0 bytes'],
    [Buffer.from(SHA256, 'hex').toString('base64'), 'decode base64 with fromBase64'],
    [null, 'expected must be'],
    [[SHA256], 'expected must be'],
  ])('%j is refused at once, and leaves the hasher usable', (expected, why) => {
    const hasher = sha256.create();
    expect(() => hashTransform(hasher, { expected })).toThrow(why);
    expect(hasher.update(bytes).digest('hex')).toBe(SHA256);
    expect(() => hashTransform([md5, sha256], { expected })).toThrow('an array of 2 digests');
  });
});
