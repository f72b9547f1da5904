import bcrypt from 'bcrypt';
import bcryptjs from 'bcryptjs';
import fc from 'fast-check';
import { verifyPassword } from 'hashlanes';
import { bcryptFormats, hashBcrypt } from 'hashlanes/formats';
import { expect, test } from 'vitest';

test('hashBcrypt writes the string that the bcrypt package writes with that salt', () => {
  const password = fc.uint8Array({ min: 1, maxLength: 72, size: 'max' });
  const agrees = fc.asyncProperty(password, async (bytes) => {
    const stored = await hashBcrypt(bytes, { cost: 4 });
    expect(stored).toMatch(/^\$2b\$04\$.{53}$/);
    expect(stored).toBe(bcrypt.hashSync(Buffer.from(bytes), stored.slice(0, 29)));
  });
  const examples = [[new Uint8Array()], [new Uint8Array(72).fill(255)]];
  return fc.assert(agrees, { seed: 1, numRuns: 25, examples });
});

test("the bcrypt package's rows verify, on 72 bytes of a longer password", async () => {
  const stored = bcrypt.hashSync('é'.repeat(50), 4);
  const check = (password) => verifyPassword(stored, password, { formats: bcryptFormats });
  expect([await check('é'.repeat(36)), await check('é'.repeat(35))]).toEqual([true, false]);
});

test('each row has a new salt, and the default cost is 12', async () => {
  const [one, other] = await Promise.all([hashBcrypt('pw', { cost: 4 }), hashBcrypt('pw')]);
  expect(bcrypt.getRounds(other)).toBe(12);
  expect(one.slice(7, 29)).not.toBe(other.slice(7, 29));
});

test.each([
  ['é'.repeat(37), {}, 'password must be at most 72 bytes long, got 74'],
  ['a\0b', {}, 'password must hold no NUL'],
  [undefined, {}, 'password must be a string'],
  ['pw', 10, 'options must be an object'],
  ['pw', { cost: 3 }, 'cost must be at least 4'],
  ['pw', { cost: 32 }, 'cost must be at most 31'],
  ['pw', { rounds: 10 }, 'unknown option rounds'],
])('hashBcrypt(%j, %j) rejects: %s', (password, options, why) =>
  expect(hashBcrypt(password, options)).rejects.toThrow(`hashBcrypt: ${why}`),
);

test('an abort ends it', async () => {
  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error('enough'));
  await expect(
    hashBcrypt('pw', { cost: 31, signal: controller.signal, onProgress }),
  ).rejects.toThrow('enough');
});

test("with PHP's prefix it writes the same hash", async () => {
  const stored = await hashBcrypt('pässword', { cost: 4, prefix: '2y' });
  expect(stored).toMatch(/^\$2y\$04\$.{53}$/);
  expect(await bcryptjs.compare('pässword', stored)).toBe(true);
  await expect(hashBcrypt('pässword', { prefix: '2a' })).rejects.toThrow(
    "prefix must be '2b' or '2y'",
  );
});
