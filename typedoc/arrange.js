// A TypeDoc plugin. It names each entry as a user imports it, and sorts the main one by topic.
import { CommentTag, Converter } from 'typedoc';

/** The files below src/ts whose exports belong to each topic. The first match counts. */
export const TOPICS = {
  Passwords: /^passwords\/(?!keys)|^kdf-driver\/limits|\/presets\./,
  'Key derivation':
    /^algorithms\/(argon2\/(derive|parameters)|scrypt|pbkdf2)|^hmac\/hkdf|^passwords\/keys/,
  'Files and streams': /^streams\//,
  'The pool': /^(pool|platform)\/|\/warm-up\./,
  Checksums: /^algorithms\/(adler32|crc|xxhash)/,
  Hashes: /^(algorithms|hashers|hmac)\//,
  'Bytes and errors': /^common\//,
};

function addTopic(context, reflection) {
  const file = context.getSymbolFromReflection(reflection).declarations[0].getSourceFile().fileName;
  const path = file.split('/src/ts/').at(-1);
  const topic = Object.keys(TOPICS).find((name) => TOPICS[name].test(path));
  if (!topic) return context.logger.warn(`${path} has no topic in typedoc/arrange.js`);
  // A function's comment is on its signature. A missing comment is reported later.
  const { comment } = reflection.signatures?.[0] ?? reflection;
  comment?.blockTags.push(new CommentTag('@category', [{ kind: 'text', text: topic }]));
}

export function arrange(app) {
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, (context) => {
    for (const entry of context.project.children) {
      entry.name = entry.name === 'index' ? 'hashlanes' : `hashlanes/${entry.name}`;
      if (entry.name === 'hashlanes') for (const child of entry.children) addTopic(context, child);
    }
  });
}
