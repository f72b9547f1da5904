// The key of a note that was stored as version 1, with its costs and salt as fields of their own.
// A new application needs none of this.
import { argon2id, fromHex } from 'hashlanes';

export async function keyOfVersion1(password, { costs, salt }, controls) {
  const { memoryKiB, passes, parallelism } = costs;
  const options = { memoryKiB, passes, parallelism, limits: {}, ...controls };
  const bytes = await argon2id(password.normalize('NFC'), fromHex(salt), options);
  return crypto.subtle
    .importKey('raw', bytes, 'AES-GCM', false, ['decrypt'])
    .finally(() => bytes.fill(0));
}
