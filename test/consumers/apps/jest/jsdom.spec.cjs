const { createHash, randomBytes } = require('node:crypto');
const {
  argon2id,
  configure,
  hashFile,
  hashPassword,
  hashStream,
  kt128,
  runtimeInfo,
  sha256,
  toHex,
  verifyPassword,
} = require('hashlanes');

const costs = { memoryKiB: 8192, passes: 1, parallelism: 4 };

configure({ threads: 2 });

test('jsdom lacks what the package does without', () => {
  expect([typeof window, typeof TextEncoder, typeof Worker]).toEqual([
    'object',
    'undefined',
    'undefined',
  ]);
});

test('a password is hashed and verified', async () => {
  const stored = await hashPassword('pässword', costs);
  expect(await verifyPassword(Buffer.from(`\ufeff${stored}`), Buffer.from('pässword'))).toBe(true);
  expect(await verifyPassword(stored, 'password')).toBe(false);
  expect(await runtimeInfo()).toMatchObject({ mode: MODE });
});

test("a key is an array of the test's own realm", async () => {
  expect(await argon2id('pw', 'saltsalt', costs)).toBeInstanceOf(Uint8Array);
});

test('KT128 gives the first digest of RFC 9861', () => {
  expect(toHex(kt128(''))).toBe('1ac2d450fc3b4205d19da7bfca1b37513c0803577ac7167f06fe2ce1f0ef39e5');
});

test.each(['%41 +#?&\0', 'é€😀', '\ud83d', 'a\ude00\ud83d😀'])(
  '%j is taken as UTF-8',
  async (text) => {
    const expected = toHex(kt128(Buffer.from(text)));
    expect([toHex(kt128(text)), toHex(await hashStream(kt128, [text]))]).toEqual([
      expected,
      expected,
    ]);
  },
);

/** The method that Jest's jsdom lacks, as projects add it. */
function arrayBuffer() {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.readAsArrayBuffer(this);
  });
}

describe.each(Object.entries({ hashStream, hashFile }))("%s of jsdom's File", (_, call) => {
  const samples = [5, 3 * 2 ** 20 + 1].map((size) => randomBytes(size));
  afterEach(() => delete Blob.prototype.arrayBuffer);

  test('names what it lacks', async () => {
    for (const bytes of samples) {
      await expect(call(sha256, new File([bytes], 'upload.bin'))).rejects.toThrow(
        'neither stream() nor arrayBuffer(), as in jsdom',
      );
    }
  });

  test('hashes it once it has arrayBuffer()', async () => {
    Blob.prototype.arrayBuffer = arrayBuffer;
    for (const bytes of samples) {
      expect(toHex(await call(sha256, new File([bytes], 'upload.bin')))).toBe(
        createHash('sha256').update(bytes).digest('hex'),
      );
    }
  });
});
