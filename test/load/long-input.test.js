import { sha256, toHex } from 'hashlanes';
import { expect, test } from 'vitest';

test("one call takes 2 GiB, which is more than one update of the platform's hash", () => {
  // From `head -c 2147483648 /dev/zero | sha256sum`.
  expect(toHex(sha256(new Uint8Array(2 ** 31)))).toBe(
    'a7c744c13cc101ed66c29f672f92455547889cc586ce6d44fe76ae824958ea51',
  );
});
