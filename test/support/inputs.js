// What to give a row of the table of hashes. Besides the fields in hashes.js, a row may have:
//
//   otherOptions   Arbitraries like `options`, for those that cannot be used together with them.
//   isTuple        One call takes an array, and each `update` one element.
import fc from 'fast-check';

/** Sets of options that go together. `constraints` are those of `fc.record`. */
export function anyOptions({ options, otherOptions }, constraints) {
  const first = fc.record(options, constraints);
  return otherOptions ? fc.oneof(first, fc.record(otherOptions, constraints)) : first;
}

/** The input of the one call that stands for an `update` with each piece. */
export const inputOf = ({ isTuple }, ...pieces) => (isTuple ? pieces : Buffer.concat(pieces));

/** The reverse: updates a hasher with one call's input, or with a slice of it. */
export function feed(hasher, input) {
  for (const piece of Array.isArray(input) ? input : [input]) hasher.update(piece);
  return hasher;
}
