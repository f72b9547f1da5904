import * as hashlanes from 'hashlanes';
import * as formats from 'hashlanes/formats';
import { decode } from './bytes.js';
import { loadVectors } from './vectors.js';

const MAKERS = {
  'better-auth': formats.betterAuthFormat,
  lucia: formats.luciaFormat,
  keycloak: formats.keycloakFormat,
  firebase: formats.firebaseFormat,
  'scrypt-hex': formats.scryptHexFormat,
  'spring-pbkdf2': (options) =>
    formats.springPbkdf2Format({ ...options, hash: hashlanes[options.hash] }),
};

/** The vectors of older rows, each with its `stored` row and the `formats` that read it. */
export function loadOlderVectors() {
  return loadVectors('older-stored-hashes').map((vector) => {
    const { format, salt, ...options } = vector.options ?? {};
    return {
      ...vector,
      stored: salt ? `${salt}:${vector.encoded}` : vector.encoded,
      password: decode(vector.password),
      formats: format ? [formats.commonFormats, MAKERS[format](options)] : formats.commonFormats,
    };
  });
}

/** What a check came to, in the words of a vector's `expect`. */
export const verdictOf = (check) =>
  check.then(
    (isRight) => (isRight ? 'match' : 'mismatch'),
    (error) => ({ MALFORMED_HASH: 'malformed', COST_LIMIT: 'too-costly' })[error.code] ?? error,
  );
