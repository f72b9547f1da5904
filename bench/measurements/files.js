import { contenders } from '../contenders/files.js';
import { loadAll, takeTurns, watchStalls } from './support.js';

/** In a page, engines.js has put the file into an input, as a user who picks it would. */
export async function largeFile({ path, names, rounds }) {
  const file = globalThis.document?.querySelector('input').files[0] ?? path;
  return takeTurns(await loadAll(contenders, names, file), rounds, 0, 1);
}

/** The digests back to back. */
function joined(digests) {
  const all = new Uint8Array(32 * digests.length);
  for (const [i, digest] of digests.entries()) all.set(digest, 32 * i);
  return all;
}

async function byHashFiles(name, files) {
  const hashlanes = await import('hashlanes');
  const all = [];
  for await (const { digests } of hashlanes.hashFiles(hashlanes[name], files)) all.push(digests);
  return joined(all);
}

const listFiles = async (folder) =>
  (await import('node:fs'))
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => `${parentPath}/${name}`);

/** Node only. */
export async function folderOfFiles({ folder, rounds }) {
  const [{ readFileSync }, { hash }] = [await import('node:fs'), await import('node:crypto')];
  const paths = await listFiles(folder);
  const calls = {
    ours: () => byHashFiles('sha256', paths),
    peer: () => joined(paths.map((path) => hash('sha256', readFileSync(path), 'buffer'))),
  };
  return takeTurns(calls, rounds, 0, 5);
}

/** Node only: whole processes, whose lines are sorted afterwards. */
export async function folderByCommand({ folder, command, rounds }) {
  const { execFileSync } = await import('node:child_process');
  const shell =
    (script, ...args) =>
    () =>
      execFileSync('sh', ['-c', script, ...args], {
        cwd: folder,
        encoding: 'utf8',
        maxBuffer: 2 ** 26,
      });
  const calls = {
    ours: shell('"$0" "$1" sum -r .', process.execPath, command),
    peer: shell('find -type f -print0 | xargs -0 sha256sum'),
  };
  const results = await takeTurns(calls, rounds, 0, 0);
  for (const result of Object.values(results))
    result.output = result.output.split('\n').sort().join();
  return results;
}

/** Node only: how long logins wait for a worker during a folder, and during a large file. */
export async function loginsBesideFiles({ folder, path, rounds }) {
  const { blake3, configure, hashFile, hashPassword, presets, warmUp } = await import('hashlanes');
  const { setTimeout } = await import('node:timers/promises');
  const paths = await listFiles(folder);
  await warmUp(presets.owasp);
  const results = {};
  for (const [name, work] of [
    ['folder', () => byHashFiles('sha256', paths)],
    ['file', () => hashFile(blake3, path)],
  ]) {
    const waits = [];
    results[name] = waits;
    configure({ onJob: ({ waitMs }) => waits.push(waitMs) });
    const busy = (async () => {
      while (waits.length < rounds) await work();
    })();
    while (waits.length < rounds)
      await setTimeout(20).then(() => hashPassword('pw', presets.owasp));
    await busy;
  }
  return results;
}

/** Node only: the most memory that a process takes, which hashes the folder so many times in one loop. */
export async function memoryOfFolder({ folder, repeats }) {
  const { hashFiles, sha256 } = await import('hashlanes');
  const paths = await listFiles(folder);
  function* files() {
    for (let i = 0; i < repeats; i++) yield* paths;
  }
  for await (const { error } of hashFiles(sha256, files())) if (error) throw error;
  return process.resourceUsage().maxRSS / 1024;
}

const pickedFiles = () => [...document.querySelector('input').files];

/** In a page. */
export async function pickedFolder({ rounds }) {
  const [files, { blake3 }] = [pickedFiles(), await import('hash-wasm')];
  const { fromHex } = await import('hashlanes');
  async function byHashWasm() {
    const [digests, left] = [[], files.entries()];
    async function hashThoseLeft() {
      for (const [i, file] of left)
        digests[i] = await blake3(new Uint8Array(await file.arrayBuffer()));
    }
    await Promise.all(Array.from({ length: 16 }, hashThoseLeft));
    return joined(digests.map((digest) => fromHex(digest)));
  }
  return takeTurns({ ours: () => byHashFiles('blake3', files), peer: byHashWasm }, rounds, 0, 1);
}

/** In a page: the longest gap between timers during a first call of `hashFile` for each file, and during an abort. */
export async function callForEachFile() {
  const [files, { blake3, hashFile }] = [pickedFiles(), await import('hashlanes')];
  const hashAll = (options) => files.map((file) => hashFile(blake3, file, options));
  let stopWatching = watchStalls();
  await Promise.all(hashAll());
  const stallMs = stopWatching();

  const controller = new AbortController();
  const aborted = Promise.allSettled(hashAll({ signal: controller.signal }));
  await new Promise((resolve) => setTimeout(resolve, 50));
  stopWatching = watchStalls();
  controller.abort();
  await aborted;
  return { stallMs, abortMs: stopWatching() };
}
