// Everyday calls, as people write them. hash-wasm gets its best case: a hasher kept open.

const text = 'The quick brown fox jumps over the lazy dog.';
const [key, message, piece, long] = [32, 200, 16, 2 ** 20].map((length) =>
  new Uint8Array(length).fill(length % 251),
);
const [salt, info] = [piece, new TextEncoder().encode('encryption')];

function hundredUpdates(hasher) {
  for (let i = 0; i < 100; i++) hasher.update(piece);
  return hasher;
}

/** Each case has each library's call, and if it is slow, the number of calls in a turn. */
export async function loadCalls() {
  const { hkdf, hmac, sha256, toHex, xxh3_64 } = await import('hashlanes');
  const wasm = await import('hash-wasm');
  const noble = {
    ...(await import('@noble/hashes/sha2.js')),
    ...(await import('@noble/hashes/hmac.js')),
    ...(await import('@noble/hashes/hkdf.js')),
    ...(await import('@noble/hashes/utils.js')),
  };
  const node = typeof process === 'object' && (await import('node:crypto'));
  const [openSha256, openXxh3] = [await wasm.createSHA256(), await wasm.createXXHash3()];
  const openHmac = await wasm.createHMAC(wasm.createSHA256(), key);
  const textInWasm = () => openSha256.init().update(text).digest('hex');

  return {
    '`toHex(sha256(text))`, 44 characters': {
      hashlanes: () => toHex(sha256(text)),
      'hash-wasm': textInWasm,
      noble: () => noble.bytesToHex(noble.sha256(noble.utf8ToBytes(text))),
      'node:crypto': node && (() => node.hash('sha256', text)),
    },
    "`sha256.create().update(text).digest('hex')`": {
      hashlanes: () => sha256.create().update(text).digest('hex'),
      'hash-wasm': textInWasm,
      noble: () => noble.bytesToHex(noble.sha256.create().update(noble.utf8ToBytes(text)).digest()),
      'node:crypto': node && (() => node.createHash('sha256').update(text).digest('hex')),
    },
    '`toHex(xxh3_64(text))`': {
      hashlanes: () => toHex(xxh3_64(text)),
      'hash-wasm': () => openXxh3.init().update(text).digest('hex'),
    },
    '`hmac(sha256, key, message)`, 200 bytes': {
      hashlanes: () => hmac(sha256, key, message),
      'hash-wasm': () => openHmac.init().update(message).digest('binary'),
      noble: () => noble.hmac(noble.sha256, key, message),
      'node:crypto': node && (() => node.createHmac('sha256', key).update(message).digest()),
    },
    '`hkdf(sha256, …)`, 32 bytes': {
      hashlanes: () => hkdf(sha256, key, { salt, info }),
      noble: () => noble.hkdf(noble.sha256, key, salt, info, 32),
      'node:crypto': node && (() => new Uint8Array(node.hkdfSync('sha256', key, salt, info, 32))),
    },
    '100 updates of 16 bytes': {
      repeats: 200,
      hashlanes: () => hundredUpdates(sha256.create()).digest(),
      'hash-wasm': () => hundredUpdates(openSha256.init()).digest('binary'),
      noble: () => hundredUpdates(noble.sha256.create()).digest(),
      'node:crypto': node && (() => hundredUpdates(node.createHash('sha256')).digest()),
    },
    ...(node && {
      "`sha256` of 1 MiB, by the platform's hash": {
        repeats: 2,
        hashlanes: () => sha256(long),
        'hash-wasm': () => openSha256.init().update(long).digest('binary'),
        'node:crypto': () => node.hash('sha256', long, 'buffer'),
      },
    }),
  };
}
