// Registering and logging in: the part to copy.
import { createPasswords, presets } from 'hashlanes';
import { commonFormats } from 'hashlanes/formats';

/** The costs of new hashes, and the other systems' rows to read. */
export const POLICY = { costs: presets.owasp, formats: commonFormats };

/** `peppers` are `{ id, secret }`, the newest first. */
export function openAccounts(users, { peppers, minimumFailureMs }) {
  const policyWith = (peppers) => createPasswords({ ...POLICY, peppers, minimumFailureMs });
  const passwords = policyWith(peppers);
  // A pepper without an id goes to every Argon2 row that names none, but imported ones never had it.
  const imported = policyWith(peppers.filter(({ id }) => id));

  return {
    /** False if the name is taken. */
    async register(name, typed, signal) {
      // Keyboards differ in how they write an accented letter.
      return users.add(name, await passwords.hash(typed.normalize('NFC'), { signal }), true);
    },

    async logIn(name, typed, signal) {
      const user = users.find(name);
      const password = typed.normalize('NFC');
      const save = (hash) => users.replaceHash(name, user.hash, hash);
      if (!user || user.peppered)
        return passwords.verify(user?.hash, password, { signal, onUpgrade: save });

      // The other system hashed the password as it was typed, and so does the upgrade on offer.
      const onUpgrade = async (hash) =>
        save(typed === password ? hash : await passwords.hash(password, { signal }));
      return imported.verify(user.hash, typed, { signal, onUpgrade });
    },
  };
}
