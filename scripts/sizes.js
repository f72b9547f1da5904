// What an import adds to a page.
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';

/** Tripwires against importing what is not used: the most bytes of each, gzipped in one file. */
export const BUNDLES = {
  'hashPassword, verifyPassword': 40_000,
  argon2idSync: 15_500,
  kt128: 13_000,
  blake2b: 11_500,
};

/** The gzipped bytes that a page loads at once, for a package as `resolveDir` sees it. */
export async function bundleSize(
  names,
  resolveDir,
  { splitting = false, from = 'hashlanes' } = {},
) {
  const { outputFiles } = await build({
    stdin: { contents: `export { ${names} } from '${from}'`, resolveDir },
    bundle: true,
    minify: true,
    format: 'esm',
    splitting,
    outdir: 'unused',
    write: false,
  });
  const loaded = outputFiles.filter(({ path }) => !path.includes('memory64'));
  return loaded.reduce((sum, { contents }) => sum + gzipSync(contents, { level: 9 }).length, 0);
}

/** The same for each standalone file, as a module and as a classic script. */
export const STANDALONE = { passwords: 55_000, files: 59_000 };
