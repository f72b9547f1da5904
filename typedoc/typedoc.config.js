// The API reference: `npm run docs:api` writes it into typedoc/site, from the doc comments.
// This folder is a package of its own, because TypeDoc needs an older TypeScript than the library.
import { PUBLIC_ENTRIES } from '../scripts/declarations.js';
import { arrange, TOPICS } from './arrange.js';

const membersOfDefault = (adapter, names) =>
  names.split(' ').map((name) => `hashlanes/compat/${adapter}.default.__type.${name}`);

export default {
  name: 'hashlanes',
  entryPoints: PUBLIC_ENTRIES.map((entry) => `../src/ts/${entry}.ts`),
  tsconfig: '../tsconfig.json',
  out: 'site',
  readme: 'none',
  disableSources: true,
  excludeExternals: true,
  plugin: [arrange],
  categoryOrder: Object.keys(TOPICS),
  kindSortOrder: ['Function', 'Variable', 'Class', 'Interface', 'TypeAlias'],
  useFirstParagraphOfCommentAsSummary: true,
  navigation: { includeCategories: true, includeFolders: false },
  // `npm run typecheck` checks the source, with the library's own TypeScript.
  skipErrorChecking: true,
  validation: { notDocumented: true },
  // These members of unnamed types have no place for a comment.
  intentionallyNotDocumented: [
    ...['RawHash.__type.Buffer', 'RawHash.__type.Buffer.__type.alloc'].map(
      (name) => `hashlanes/compat/argon2.${name}`,
    ),
    ...membersOfDefault('argon2', 'hash verify needsRehash'),
    ...membersOfDefault(
      'bcrypt',
      'compare compareSync genSalt genSaltSync getRounds getSalt hash hashSync truncates',
    ),
  ],
  treatWarningsAsErrors: true,
};
