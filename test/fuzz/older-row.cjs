// Any text is MALFORMED_HASH, beyond the limits, or a row that a wrong password does not match.
const assert = require('node:assert/strict');

const limits = {
  maxMemoryKiB: 64,
  maxWork: 128,
  maxBcryptCost: 4,
  maxPbkdf2Work: 1000,
  maxScryptMemoryKiB: 256,
  maxScryptBlocksKiB: 16,
  maxScryptWork: 4096,
  maxShaCryptRounds: 1000,
  maxPhpassCost: 8,
};

/** Gives a function that checks one row, and tells how far it got. */
exports.checkerOf = function checkerOf({ createPasswords }, formats) {
  const costs = { memoryKiB: 8, passes: 1, parallelism: 1 };
  const { inspect, verify, wrap } = createPasswords({
    costs,
    formats,
    limits,
    minimumFailureMs: 0,
  });
  const codeOf = (error) => error.code ?? assert.fail(error);

  return async (stored) => {
    const outcome = await verify(stored, 'matches no seed').catch(codeOf);
    if (outcome === 'MALFORMED_HASH') {
      assert.throws(() => inspect(stored), { code: outcome });
    } else if (outcome === false) {
      const { scheme } = inspect(stored);
      // It refuses a row that formats disagree on, or that would grow too long.
      const wrapped = await wrap(stored).catch((error) =>
        assert.match(
          error.message,
          /several formats read it|either half|wrapped, it would be longer/,
        ),
      );
      if (wrapped) assert.equal(inspect(wrapped).scheme, scheme);
    } else {
      assert.match(outcome, /^(COST_LIMIT|UNKNOWN_PEPPER)$/);
    }
    return outcome;
  };
};

let check;

exports.fuzz = async (bytes) => {
  if (!check) {
    const hashlanes = require('../../dist/node/index.cjs');
    const formats = require('../../dist/node/formats.cjs');
    hashlanes.configure({ threads: 0 });
    check = exports.checkerOf(hashlanes, [
      formats.commonFormats,
      formats.luciaFormat(),
      formats.keycloakFormat(),
      formats.scryptHexFormat({ N: 2, r: 1, p: 1 }),
      formats.pbkdf2HexFormat({ hash: hashlanes.sha1, iterations: 1 }),
      formats.digestFormat({ hash: hashlanes.md5 }),
      formats.digestFormat({ hash: hashlanes.sha1, salt: 'before' }),
      formats.springPbkdf2Format({ hash: hashlanes.sha256, iterations: 1, saltLength: 8 }),
      formats.firebaseFormat({
        signerKey: 'A'.repeat(86),
        saltSeparator: '',
        rounds: 1,
        memCost: 1,
      }),
    ]);
  }
  await check(bytes);
  await check(bytes.toString('latin1'));
};
