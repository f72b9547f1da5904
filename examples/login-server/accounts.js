// Registering and logging in: the part to copy.
import { createPasswords, presets } from 'hashlanes';
import { commonFormats } from 'hashlanes/formats';

/** The costs of new hashes, and the other systems' rows to read. */
export const POLICY = { costs: presets.owasp, formats: commonFormats };

/** `peppers` are `{ id, secret }`, the newest first. */
export function openAccounts(users, { peppers, minimumFailureMs }) {
  const passwords = createPasswords({ ...POLICY, peppers, minimumFailureMs });
  return {
    /** False if the name is taken. */
    async register(name, password, signal) {
      return users.add(name, await passwords.hash(password, { signal }));
    },

    logIn(name, password, signal) {
      const onUpgrade = (hash, previous) => users.replaceHash(name, previous, hash);
      return passwords.verify(users.findHash(name), password, { signal, onUpgrade });
    },
  };
}
