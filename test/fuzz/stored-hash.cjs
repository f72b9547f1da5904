// Any bytes are MALFORMED_HASH, or are read as the fields that they spell out.
const assert = require('node:assert/strict');
const hashlanes = require('../../dist/node/index.cjs');

const { formatPasswordHash, needsRehash, parsePasswordHash, verifyPassword } = hashlanes;
hashlanes.configure({ threads: 0 });

const limits = { maxMemoryKiB: 64, maxWork: 128 };
const unpadded = (bytes) => Buffer.from(bytes).toString('base64').replace(/=/g, '');

function expectSpelledOut(text, fields) {
  const wrapped = /\.(?:b64|base64)\}(.*)/is.exec(text)?.[1];
  const plain = wrapped ? text + Buffer.from(wrapped, 'base64').toString('latin1') : text;
  const { variant, version, memoryKiB, passes, parallelism, salt, hash } = fields;
  const pieces = [`$${variant}$`, `$${unpadded(salt)}`, `$${unpadded(hash)}`];
  for (const piece of pieces) assert.ok(plain.includes(piece), piece);
  for (const cost of [`m=${memoryKiB}`, `t=${passes}`, `p=${parallelism}`]) {
    assert.match(plain, new RegExp(`[$,]${cost}[$,]`));
  }
  assert.equal(plain.includes('$v=19$'), version === 19);
}

async function check(stored) {
  let fields;
  try {
    fields = parsePasswordHash(stored);
  } catch (error) {
    assert.equal(error.code, 'MALFORMED_HASH', error);
    assert.throws(() => needsRehash(stored), { code: 'MALFORMED_HASH' });
    return;
  }
  expectSpelledOut(stored.toString(), fields);
  // Writing may add the five characters of a version, and so pass the limit on length.
  if (stored.length <= 4091)
    assert.deepEqual(parsePasswordHash(formatPasswordHash(fields)), fields);

  const isCheap =
    fields.memoryKiB <= limits.maxMemoryKiB && fields.memoryKiB * fields.passes <= limits.maxWork;
  const outcome = await verifyPassword(stored, 'matches no seed', { limits }).catch(
    ({ code }) => code,
  );
  assert.equal(outcome, isCheap ? false : 'COST_LIMIT');
}

exports.fuzz = async (bytes) => {
  await check(bytes);
  await check(bytes.toString('latin1'));
};
