// How time and memory answer to the size of an argument. Node only.
import { addedMiB } from './support.js';

const TINY = { memoryKiB: 8, passes: 1, parallelism: 1 };
const bytes = (length) => new Uint8Array(length).fill(97);

/** Each takes the library and a size, prepares its arguments, and gives the call to time. */
const CALLS = {
  password:
    (h, size, x = bytes(size)) =>
    () =>
      h.hashPassword(x, TINY),
  text:
    (h, size, x = 'a'.repeat(size)) =>
    () =>
      h.hashPassword(x, TINY),
  storedHash:
    (h, size, x = '$'.repeat(size)) =>
    () =>
      h.verifyPassword(x, ''),
  storedCost: (h, size) => () =>
    h.verifyPassword(`$argon2id$v=19$m=${size},t=1,p=1$c29tZXNhbHQ$c29tZXNhbHQ`, ''),
  state:
    (h, size, x = bytes(size)) =>
    () =>
      h.sha256.restore(x.set([72, 76, 83, 1]) ?? x),
  key:
    (h, size, key = bytes(size)) =>
    () =>
      h.blake2b('', { key }),
  memory: (h, memoryKiB) => () => h.argon2idSync('', 'saltsalt', { ...TINY, memoryKiB }),
  passes: (h, passes) => () =>
    h.argon2idSync('', 'saltsalt', { ...TINY, memoryKiB: 19_456, passes }),
  lanes: (h, parallelism) => () =>
    h.argon2idSync('', 'saltsalt', { passes: 1, memoryKiB: 8 * parallelism, parallelism }),
  salt:
    (h, size, x = bytes(size)) =>
    () =>
      h.argon2idSync('', x, TINY),
  tag: (h, outputLength) => () => h.argon2idSync('', 'saltsalt', { ...TINY, outputLength }),
  message:
    (h, size, x = bytes(size)) =>
    () =>
      h.kt128(x),
  output: (h, outputLength) => () => h.kt128('', { outputLength }),
  savedOption:
    (h, size, customization = bytes(size)) =>
    () =>
      h.kt128.restore(h.kt128.create({ customization }).save()).digest(),
  hex:
    (h, size, x = bytes(size)) =>
    () =>
      h.fromHex(h.toHex(x)),
};

export async function atSize({ name, size, warmSize }) {
  const hashlanes = await import('hashlanes');
  if (warmSize) await CALLS[name](hashlanes, warmSize)();
  const call = CALLS[name](hashlanes, size);
  const [residentBefore, start] = [process.memoryUsage.rss(), performance.now()];
  const refusal = await (async () => void (await call()))().catch(({ code, name }) => code ?? name);
  return { ms: performance.now() - start, addedMiB: addedMiB(residentBefore), refusal };
}
