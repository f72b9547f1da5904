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
  'spring-pbkdf2': formats.springPbkdf2Format,
  'pbkdf2-hex': formats.pbkdf2HexFormat,
  digest: formats.digestFormat,
};

/** The vectors of a file, each with its `stored` row and the `formats` that read it. */
function load(file, common) {
  return loadVectors(file).map((vector) => {
    const { format, hash, ...options } = vector.options ?? {};
    // Firebase exports its salt in a column of its own.
    const { salt: column, ...others } = format === 'digest' ? {} : options;
    const settings = { ...(column ? others : options), hash: hash && hashlanes[hash] };
    return {
      ...vector,
      stored: column ? `${column}:${vector.encoded}` : vector.encoded,
      password: decode(vector.password),
      formats: format ? [common, MAKERS[format](settings)] : common,
    };
  });
}

/** The first file calls the forms of the second malformed, as they are without their formats. */
const isFurtherForm = ({ name }) => /^(ldap-|django-digest|werkzeug-hmac)/.test(name);

export const loadOlderVectors = () => [
  ...load(
    'older-stored-hashes',
    formats.commonFormats.filter((format) => !isFurtherForm(format)),
  ),
  ...load('more-stored-hashes', formats.commonFormats),
];

/** What a check came to, in the words of a vector's `expect`. */
export const verdictOf = (check) =>
  check.then(
    (isRight) => (isRight ? 'match' : 'mismatch'),
    (error) => ({ MALFORMED_HASH: 'malformed', COST_LIMIT: 'too-costly' })[error.code] ?? error,
  );
