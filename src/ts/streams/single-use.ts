// A stream or an iterator gives its bytes once. Hashing one that another reader shares, or has used
// up, would give the digest of a part of them, or of nothing.

export function alreadyInUse(call: string): TypeError {
  return new TypeError(
    `${call}: something else is reading the source too; give each reader a stream of its own`,
  );
}

export function alreadySpent(call: string): TypeError {
  return new TypeError(
    `${call}: the source has already been read to its end or cancelled; open it again`,
  );
}
