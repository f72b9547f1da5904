// Any bytes are INVALID_STATE, or give a hasher that saves as those bytes and works.
const assert = require('node:assert/strict');
const { crc32 } = require('node:zlib');
const all = { ...require('../../dist/node/index.cjs'), ...require('../../dist/node/research.cjs') };

const hashes = Object.values(all).filter(({ blockLength }) => blockLength);
const plain = (hash) => (/mac/.test(hash.name) ? { key: 'a key' } : undefined);
const digestOfOther = (hash) => hash(/^tuple/.test(hash.name) ? ['other'] : 'other', plain(hash));
const digestsOfOthers = new Map(hashes.map((hash) => [hash, digestOfOther(hash)]));
const message = Buffer.alloc(17_000, 'more input');

function fieldsOf(bytes) {
  const fields = [];
  for (let at = 4; at + 8 <= bytes.length; at += 4 + fields.at(-1).length) {
    fields.push(bytes.subarray(at + 4, at + 4 + bytes.readUInt32LE(at)));
  }
  return fields;
}

/** No mutation would keep a checksum right. */
function mendChecksum(bytes) {
  if (bytes.length >= 8) bytes.writeUInt32LE(crc32(bytes.subarray(0, -4)), bytes.length - 4);
}

function finish(hasher, isSqueezing, length) {
  return isSqueezing ? hasher.squeeze(300) : hasher.update(message.subarray(0, length)).digest();
}

exports.fuzz = (input) => {
  const saved = Buffer.from(input);
  const [name = '', ...rest] = fieldsOf(saved);
  const isHmac = String(name).startsWith('hmac(');
  const hash =
    hashes.find((one) => [one.name, `hmac(${one.name})`].includes(String(name))) ??
    hashes[saved.length % hashes.length];
  if (isHmac) rest.forEach(mendChecksum);
  mendChecksum(saved);
  const restore = (bytes) => (isHmac ? all.hmac.restore(hash, bytes) : hash.restore(bytes));

  let hasher;
  try {
    hasher = restore(saved);
  } catch (error) {
    assert.equal(error.code, 'INVALID_STATE', error);
    return;
  }
  assert.deepEqual(Buffer.from(hasher.save()), saved);

  // The output length is the caller's to check: a valid one may be a gibibyte.
  const states = (isHmac ? rest : [saved]).map(fieldsOf);
  if (states.some(([, outputLength]) => outputLength.readBigUInt64LE() > 100_000)) return;
  const isSqueezing = states[0][2][0] === 1;
  const length = saved.at(-1) % 8 === 0 && hash.name !== 'rfsb509' ? message.length : saved.at(-2);
  assert.deepEqual(
    finish(hasher.clone(), isSqueezing, length),
    finish(hasher, isSqueezing, length),
  );
  assert.deepEqual(digestOfOther(hash), digestsOfOthers.get(hash));
};
