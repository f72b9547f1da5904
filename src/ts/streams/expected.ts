// The digests that the input of `hashTransform` must have.
import { areEqual, type Bytes, copyOf, viewOf } from '../common/bytes.js';
import { HashlanesError, wrongType } from '../common/errors.js';
import { fromHex } from '../common/hex.js';
import type { HashState } from '../hashers/state.js';

function readDigest(call: string, value: unknown, { name, config }: HashState): Bytes {
  const digits = typeof value === 'string' ? value.trim() : undefined;
  if (digits !== undefined && (/[^\da-f]/i.test(digits) || digits.length % 2 > 0))
    throw new RangeError(
      `${call}: expected must be bytes or hexadecimal; decode base64 with fromBase64`,
    );
  const digest =
    digits === undefined ? copyOf(viewOf(call, 'expected', value), call) : fromHex(digits);
  if (digest.length === config.outputLength) return digest;
  throw new RangeError(
    `${call}: expected has ${digest.length} bytes, but ${name} gives ${config.outputLength}`,
  );
}

/** Checks the option, which has the shape of `target`. Gives a function that throws for other digests. */
export function readExpected(
  call: string,
  target: unknown,
  value: unknown,
  states: readonly HashState[],
): (digests: Bytes | Bytes[]) => void {
  if (Array.isArray(target) && !(Array.isArray(value) && value.length === states.length))
    throw wrongType(
      call,
      'expected',
      `an array of ${states.length} digests, one for each hash`,
      value,
    );
  const values: unknown[] = Array.isArray(target) ? (value as unknown[]) : [value];
  const expected = states.map((state, i) => readDigest(call, values[i], state));
  return (digests) => {
    const wrong = [digests]
      .flat()
      .findIndex((digest, i) => !areEqual(digest, expected[i] as Bytes));
    // The message leaves out the digest that was found. With a key, it would be a valid MAC.
    if (wrong >= 0)
      throw new HashlanesError(
        'DIGEST_MISMATCH',
        `${call}: the ${states[wrong]?.name} digest is not the expected one`,
      );
  };
}
