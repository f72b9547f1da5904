// The part to copy: text under a password, as JSON that holds all it takes to open it again.
// `controls` is hashlanes' `{ signal, onProgress }`, and may be left out.
import { argon2id, fromHex, toHex } from 'hashlanes';

const random = (length) => crypto.getRandomValues(new Uint8Array(length));

async function deriveKey(password, salt, { memoryKiB, passes, parallelism }, controls) {
  // Keyboards differ in how they write an accented letter.
  const bytes = await argon2id(password.normalize('NFC'), salt, {
    memoryKiB,
    passes,
    parallelism,
    ...controls,
  });
  const key = await crypto.subtle.importKey('raw', bytes, 'AES-GCM', false, ['encrypt', 'decrypt']);
  bytes.fill(0);
  return key;
}

export async function lock(text, password, costs, controls) {
  const [salt, iv] = [random(16), random(12)];
  const key = await deriveKey(password, salt, costs, controls);
  const sealed = await crypto.subtle.encrypt(
    { name: 'AES-GCM', iv },
    key,
    new TextEncoder().encode(text),
  );
  return JSON.stringify(
    { version: 1, costs, salt: toHex(salt), iv: toHex(iv), sealed: toHex(sealed) },
    null,
    2,
  );
}

function read(json) {
  try {
    const { version, costs, salt, iv, sealed } = JSON.parse(json);
    // argon2id has no limits of its own, and these costs come from storage.
    const { memoryKiB, passes, parallelism } = costs;
    const areCounts = [memoryKiB, passes, parallelism].every((n) => Number.isInteger(n) && n > 0);
    if (version === 1 && areCounts && memoryKiB <= 2 ** 21 && memoryKiB * passes <= 2 ** 23) {
      return { costs, salt: fromHex(salt), iv: fromHex(iv), sealed: fromHex(sealed) };
    }
  } catch {
    // Reported below.
  }
  throw new Error('The stored note is damaged.');
}

export const costsOf = (json) => read(json).costs;

export async function unlock(json, password, controls) {
  const { costs, salt, iv, sealed } = read(json);
  const key = await deriveKey(password, salt, costs, controls);
  try {
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode(
      await crypto.subtle.decrypt({ name: 'AES-GCM', iv }, key, sealed),
    );
  } catch {
    throw new Error('Wrong password, or the stored note was changed.');
  }
}
