// The jobs that derive keys, other than Argon2's. A case is `{ scheme, costs, password, salt }`.
import * as internal from '../../dist/node/testing.js';
import fixture from '../fixtures/kdf-answers.json';
import { decode, hex } from './bytes.js';

/** As in a vector, or `{ text, length }`: that text over and over, for oracles that stop at a NUL. */
const bytesOf = (value) => (value.text ? Buffer.alloc(value.length, value.text) : decode(value));

/** Cases with an `output` from another implementation. */
export const KDF_ANSWERS = fixture.map((answer) => ({
  ...answer,
  password: bytesOf(answer.password),
  salt: bytesOf(answer.salt),
}));

export const jobOf = ({ scheme, costs, password, salt }) =>
  internal[`${scheme}Job`](scheme, costs, password, salt);

export const deriveOnPool = async (one, controls = {}) =>
  hex(await internal.submitForKey(jobOf(one), controls));

export const deriveHere = (one, onProgress) => hex(internal.runSync(jobOf(one), onProgress));

/** The name in the manifest of the kernel that does a case. */
export const kernelOf = (one) => jobOf(one).kernel.builds[0].name.split('.')[0];

const SALT = 'sixteen byte slt';

function row(scheme, salt, brief, endless) {
  const [quick, slow] = [brief, { ...brief, ...endless }].map((costs) => ({
    scheme,
    costs,
    password: 'a password to look for',
    salt,
  }));
  return { kernel: kernelOf(quick), brief: quick, endless: endless && slow };
}

/** For each kernel a case of a few steps, and one that only an abort ends, if its costs allow that. */
export const KDF_KERNELS = [
  row('scrypt', SALT, { N: 1024, r: 8, p: 3, outputLength: 40 }, { p: 100_000, r: 1, N: 2 ** 16 }),
  row('bcrypt', SALT, { cost: 5, isSignExtended: false }, { cost: 31 }),
  row('shaCrypt', SALT, { bits: 256, rounds: 1000 }, { rounds: 999_999_999 }),
  row('shaCrypt', SALT, { bits: 512, rounds: 1000 }, { rounds: 999_999_999 }),
  row('md5Crypt', 'saltsalt', { magic: '$1$' }),
  row('phpass', 'saltsalt', { log2Rounds: 10 }, { log2Rounds: 30 }),
];

/** Runs a case on the pool until its first progress and `meanwhile` are over, and then aborts it. */
export async function abortMidway(one, meanwhile) {
  const controller = new AbortController();
  let outcome;
  await new Promise((onProgress, reject) => {
    outcome = deriveOnPool(one, { signal: controller.signal, onProgress });
    outcome.catch(reject);
  });
  try {
    await meanwhile?.();
  } finally {
    controller.abort(new Error('enough'));
  }
  return outcome;
}
