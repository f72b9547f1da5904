// Registering and logging in: the part to copy.
import { hashPassword, needsRehash, presets, verifyPassword } from 'hashlanes';

const COSTS = presets.owasp;

export async function openAccounts(users, pepper) {
  // Keyboards differ in how they write an accented letter.
  const hash = (password, signal) =>
    hashPassword(password.normalize('NFC'), { ...COSTS, secret: pepper, signal });

  /** Verified in place of a hash that is missing, so that the time taken does not show who has an account. */
  const decoy = { hash: await hash(crypto.randomUUID()), peppered: 1 };

  /** A hash from another library has no pepper, and is of the password as it was typed. */
  function matches({ hash: stored, peppered }, password, signal) {
    return peppered
      ? verifyPassword(stored, password.normalize('NFC'), { secret: pepper, signal })
      : verifyPassword(stored, password, { signal });
  }

  return {
    /** False if the name is taken. */
    async register(name, password, signal) {
      return users.add(name, await hash(password, signal), true);
    },

    async logIn(name, password, signal) {
      const user = users.find(name) ?? decoy;
      if (!(await matches(user, password, signal)) || user === decoy) return false;

      // Only now is the password at hand. If this fails, the next login tries again.
      if (!user.peppered || needsRehash(user.hash, COSTS)) {
        await hash(password, signal)
          .then((upgraded) => users.replaceHash(name, user.hash, upgraded))
          .catch(
            (error) => signal.aborted || console.warn(`A hash was not upgraded: ${error.message}`),
          );
      }
      return true;
    },
  };
}
