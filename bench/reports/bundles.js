// What each job adds to a page, beside the nearest import of hash-wasm and of noble.
import { join } from 'node:path';
import { root } from '../../scripts/run.js';
import { bundleSize } from '../../scripts/sizes.js';
import { table } from './figures.js';

const JOBS = [
  ['A login page', 'createKeyParameters, deriveKeys', 'argon2id', ['argon2idAsync', 'argon2.js']],
  ['Stored hashes', 'hashPassword, verifyPassword', 'argon2id, argon2Verify'],
  ['SHA-256 alone', 'sha256', 'sha256', ['sha256', 'sha2.js']],
  ["A file's SHA-256", 'hashFile, sha256', 'createSHA256', ['sha256', 'sha2.js']],
];

async function kilobytes(names, from) {
  const bytes = await bundleSize(names, from ? join(root, 'bench') : root, {
    splitting: true,
    from,
  });
  return (bytes / 1000).toFixed(1);
}

export const bundleReports = {
  async bundles() {
    const rows = [];
    for (const [job, ours, hashWasm, noble] of JOBS)
      rows.push([
        job,
        `\`${ours}\``,
        await kilobytes(ours),
        await kilobytes(hashWasm, 'hash-wasm'),
        noble ? await kilobytes(noble[0], `@noble/hashes/${noble[1]}`) : '',
      ]);
    return [
      '## Bundles',
      "These are the kilobytes that a browser loads, minified by esbuild and gzipped. Ours are the largest, and include the worker where the job needs one. The peers' have only the algorithm: Argon2id or SHA-256, on the calling thread.",
      table(['job', 'our imports', 'hashlanes', 'hash-wasm', 'noble'], rows),
      'A bundler without code splitting adds the 64-bit Argon2 kernel to the first two rows.',
    ];
  },
};
