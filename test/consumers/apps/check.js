// What every consumer does with the package.

/** From the test suite of Argon2's reference implementation. */
const FOREIGN = '$argon2i$m=256,t=2,p=2$c29tZXNhbHQ$tsEVYKap1h6scGt5ovl9aLRGOqOth+AMB+KwHpDFZPs';

/** Gives JSON. */
export async function check(hashlanes) {
  const { configure, hashPassword, kt128, runtimeInfo, toHex, verifyPassword } = hashlanes;
  try {
    configure({ threads: 2 }); // So that a machine with one core gives the same mode.
    const stored = await hashPassword('pässword', { memoryKiB: 16_384 });
    return JSON.stringify({
      right: await verifyPassword(stored, 'pässword'),
      wrong: await verifyPassword(stored, 'password'),
      foreign: await verifyPassword(FOREIGN, 'password'),
      digest: toHex(kt128('')),
      ...(await runtimeInfo()),
    });
  } catch ({ code, message }) {
    return JSON.stringify({ code, message });
  }
}
