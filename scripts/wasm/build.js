// Compiles src/c into wasm/: every build of every kernel in the manifest.
// Names of kernels as arguments limit it to those.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { root } from '../run.js';
import { BUILDS, KERNELS } from './kernels.js';
import { constantsLimitOf, layoutOf, linkFlagsOf, memoryFlagsOf } from './layouts.js';
import { stackDepthOf } from './stack-depth.js';
import { piTable } from './tables/pi.js';
import { findEmscripten } from './toolchain.js';
import { writeTables } from './write-tables.js';

const COMPILE = [
  ...['-std=c17', '-O3', '-ffreestanding', '-fvisibility=hidden'],
  ...['-Wall', '-Wextra', '-Werror', '-Wframe-larger-than=4608'],
  // Only features that every supported engine has.
  ...['-mcpu=mvp', '-mbulk-memory', '-mmutable-globals', '-msign-ext', '-mnontrapping-fptoint'],
];

// A link through emcc would build a libc and generate JavaScript, and the kernels need neither.
const LINK = ['--no-entry', '--export-dynamic', '--strip-all', '--compress-relocations'];

const { compile, link, disassemble } = findEmscripten();
const scratch = mkdtempSync(join(tmpdir(), 'hashlanes-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

/** Where a module's constants end, by the linker's map. Its columns are address, offset and size. */
function constantsEndIn(map) {
  const rows = [...readFileSync(map, 'utf8').matchAll(/^ +([\da-f]+) +[\da-f]+ +([\da-f]+) /gm)];
  return Math.max(...rows.map(([, address, size]) => parseInt(address, 16) + parseInt(size, 16)));
}

async function buildModule(name, build) {
  const kernel = KERNELS[name];
  const inScratch = (file) => join(scratch, `${name}.${build}.${basename(file)}`);
  const flags = [...COMPILE, ...BUILDS[build].flags, ...kernel.flags, ...memoryFlagsOf(kernel)];
  const objects = [];
  for (const source of [...kernel.sources, 'wipe.c']) {
    objects.push(inScratch(`${source}.o`));
    await compile([...flags, '-c', `src/c/${source}`, '-o', objects.at(-1)]);
  }
  const [output, map] = [`wasm/${name}.${build}.wasm`, inScratch('map')];
  await link([...LINK, ...linkFlagsOf(name, build), ...objects, `-Map=${map}`, '-o', output]);
  const missing = constantsEndIn(map) - constantsLimitOf(name, build);
  if (missing > 0)
    throw new Error(`${output} needs ${missing} more constantBytes in the manifest.`);
  // An overflow would trap in a hash, and in a key derivation would spoil another thread's stack.
  const depth = stackDepthOf((await disassemble(['--all-features', output])).stdout);
  if (depth > layoutOf(kernel).stackBytes)
    throw new Error(`${output} needs ${depth} stackBytes in the manifest.`);
  console.log(`${output}: ${statSync(join(root, output)).size} bytes`);
}

mkdirSync(join(root, 'wasm'), { recursive: true });
await writeTables();

const only = process.argv.slice(2);
// Beside the kernels and not in them, since all ten of FSB's share it.
if (only.length === 0) writeFileSync(join(root, 'wasm/fsb-pi.bin'), piTable());

const modules = (only.length > 0 ? only : Object.keys(KERNELS))
  .flatMap((name) => KERNELS[name].builds.map((build) => [name, build]))
  .values();
// The loops share one iterator, so each takes the next module that none has begun.
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (const [name, build] of modules) await buildModule(name, build);
  }),
);
