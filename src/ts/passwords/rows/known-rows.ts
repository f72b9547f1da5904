// What other systems' rows look like, so that an error can name the export that reads one. Importing
// the formats themselves would add every older scheme's kernel to a bundle.

/** Rows that look alike. */
export interface Family {
  readonly what: string;
  /** Also matches rows that are damaged, or in a form that nothing reads. */
  readonly pattern: RegExp;
  /** The exports of `hashlanes/formats`, each with the forms of the whole rows that it reads. */
  readonly readers: Readonly<Record<string, readonly RegExp[]>>;
}

const SALT_AND_HEX = /^.+:([\da-f]{2}){16,}$/i;
const LUCIA = /^[\w-]+:[\da-f]{128}$/i;

export const FAMILIES: readonly Family[] = [
  {
    what: 'a bcrypt hash',
    pattern: /^(\{[\w-]+\}|\$wp)?\$2[abxy]\$|^[${]?bcrypt/i,
    readers: {
      bcryptFormats: [
        /^(\{(bcrypt|crypt|blf-crypt)\}|\$wp|bcrypt(_sha256)?\$)?\$2[abxy]\$\d\d\$[\w./]{53}$/i,
        /^\$bcrypt-sha256\$(v=2,t=2[ab],r=|2[ab],)\d+\$[\w./]{22}\$[\w./]{31}$/,
        /^\$bcrypt\$v=9[78]\$r=\d+\$[\w+/]{22}=*\$[\w+/]{31}=?$/,
      ],
    },
  },
  {
    what: 'an scrypt hash',
    pattern: /^(\{[\w-]+\})?\$(7|[\da-f]{5,6})\$|^[${]?scrypt[$:}@]|^s2:/i,
    readers: {
      scryptFormats: [
        /^scrypt\$\d+\$[^$]*\$\d+\$\d+\$[\w+/]{86}=*$/,
        /^scrypt:\d+:\d+:\d+\$[^$]*\$[\da-f]{128}$/i,
        /^\$scrypt\$((l?n|r|p)=\d+,?){3}\$[\w+/=]*\$[\w+/]{22,}=*$/,
        /^(\{crypt\})?\$7\$[\w./]{11}[^$]*\$[\w./]{43}$/i,
        /^(\{scrypt(@[\w.-]+)?\})?\$[\da-f]{5,6}\$[\w+/=]*\$[\w+/]{22,}=*$/i,
        /^s2:[^:]*:[\da-f]{128}$/i,
      ],
    },
  },
  {
    what: 'a PBKDF2 hash',
    pattern: /^[${]?pbkdf2|^AQAAAA|^A[A-P].{64}==$/i,
    readers: {
      pbkdf2Formats: [
        /^pbkdf2(_sha[\d_]+\$|:sha[\d_]+:)\d+\$[^$]*\$[\w+/]{27,}=*$/,
        /^(\$pbkdf2(-sha\d+)?\$(i=\d+,l=|i=)?|\{pbkdf2(-sha\d+)?\})\d+\$[\w+./=]*\$[\w+./]{22,}=*$/i,
        /^\{pbkdf2\}[\da-f]{80}$|^\{pbkdf2@SpringSecurity_v5_8\}[\da-f]{96}$/i,
        /^AQAAAA[\w+/\s]{54,}=*$|^A[A-P][\w+/]{64}==$/,
      ],
    },
  },
  {
    what: 'a Unix crypt hash',
    pattern: /^(\{[\w-]+\})?\$([156PH]|apr1)\$/,
    readers: {
      cryptFormats: [
        /^(\{(md5|(md5-)?crypt)\})?\$(1|apr1)\$[^$]{0,8}\$[\w./]{22}$/i,
        /^(\{(sha256-)?crypt\})?\$5\$(rounds=\d+\$)?[^$]{0,16}\$[\w./]{43}$/i,
        /^(\{(sha512-)?crypt\})?\$6\$(rounds=\d+\$)?[^$]{0,16}\$[\w./]{86}$/i,
        /^\$[PH]\$.{9}[\w./]{22}$/,
      ],
    },
  },
  {
    what: 'a single digest',
    pattern: /^\{(s|ldap-|plain-)?(md5|sha\d*)(\.\w+)?\}|^(md5|sha\d+)\$/i,
    readers: {
      digestFormats: [
        /^\{((s|ldap-|plain-)?md5|s?sha(1|256|384|512)?)(\.hex|\.b64|\.base64)?\}[\w+/\s]{22,}=*$/i,
        /^(md5|sha(1|224|256|384|512))\$[^$]*\$([\da-fA-F]{8}){4,16}$/,
      ],
    },
  },
  {
    what: 'a salt and a hash',
    pattern: /^[\w+/=-]{8,}:[\w+/=-]{22,}$|^\S+:[\da-f]{32,}$|^[\da-f]{32,}:/i,
    readers: {
      'betterAuthFormat()': [LUCIA],
      'luciaFormat()': [LUCIA],
      'scryptHexFormat()': [SALT_AND_HEX],
      'pbkdf2HexFormat()': [SALT_AND_HEX],
      'digestFormat({ hash, salt })': [/^.+:([\da-f]{40}|[\da-f]{56}|([\da-f]{32}){1,4})$/i],
      "digestFormat({ hash, salt, order: 'hash:salt' })": [
        /^([\da-f]{40}|[\da-f]{56}|([\da-f]{32}){1,4}):[^:]*$/i,
      ],
      'firebaseFormat()': [/^[\w+/=-]+:[\w+/-]{86}(==)?$/],
    },
  },
  {
    what: "Keycloak's",
    pattern: /^\{.*"secretData"/s,
    readers: { 'keycloakFormat()': [/^\{\s*(?=").*"credentialData".*(argon2|pbkdf2).*\}$/s] },
  },
];

/** Common damage, and rows that no format reads. */
export const OTHER_CAUSES: readonly (readonly [RegExp, string])[] = [
  [/^\*[\da-f]{40}$/i, "it is a hash of MySQL's PASSWORD(), which no format reads"],
  [/^\$hashlanes-wrapped/, 'it is wrapped, which only createPasswords reads'],
  [/^["']/, 'it is wrapped in quotes'],
  [/^\$\$argon2/, 'its $ signs are doubled, as for a Compose file'],
  [/^\\\$argon2/, 'its $ signs are escaped with backslashes'],
  [/^%24argon2/, 'it is percent-encoded'],
  [/^=\d+[=,]/, 'its $ signs were expanded, as by a shell or a .env file'],
  [/^(\xff\xfe|\xfe\xff|\ufffd{2})?\0?\W\0\w\0/, 'it is in UTF-16'],
  [/^(\\x|0x)?24(61|32)[\da-f]+$/i, 'it is in hexadecimal, as a bytea or binary column is printed'],
  [/^\$ARGON2/, 'it was turned to upper case, which cannot be undone'],
  [/^(\{[\w-]+\})?\$g?y\$/, 'it is a yescrypt hash, which no format reads'],
  [/^U?\$S\$/, "it is Drupal's $S$, which no format reads"],
  [
    /^([\da-f]{40}|[\da-f]{56}|([\da-f]{32}){1,4})$/i,
    'it may be a bare digest; pass digestFormat({ hash }) of hashlanes/formats (with no salt, and a hash such as md5)',
  ],
  [
    /^(\{[\w-]+\})?\$(s[01]?|2)\$|^\{noop|^[\w./]{13}$/i,
    'no format reads it; it may be DES, or a password in the clear',
  ],
];
