// Runs in the page: what the browser tests ask of the built package.
import * as hashlanes from '/dist/web/index.js';
import * as research from '/dist/web/research.js';
import { decode, decodeOptions, hex, runArgon2Vector } from '../support/bytes.js';

export const { runtimeInfo, configure } = hashlanes;

export async function runVectors(vectors) {
  const outputs = [];
  for (const vector of vectors)
    outputs.push(await runArgon2Vector(hashlanes[vector.variant], vector));
  return outputs;
}

export async function logIn() {
  const fractions = [];
  const stored = await hashlanes.hashPassword('pässword', {
    onProgress: (fraction) => fractions.push(fraction),
  });
  const shared = new Uint8Array(
    new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer,
    0,
    stored.length,
  );
  shared.set(new TextEncoder().encode(stored));
  return {
    stored,
    fractions,
    right: await hashlanes.verifyPassword(shared, 'pässword'),
    wrong: await hashlanes.verifyPassword(stored, 'password'),
  };
}

/** Starts a job that only a key press ends, once the page has painted and run timers during it. */
export async function hashUntilKeyPress(costs) {
  const controller = new AbortController();
  addEventListener('keydown', () => controller.abort('key pressed'), { once: true });
  await new Promise((onProgress) => {
    const options = { ...costs, signal: controller.signal, onProgress };
    globalThis.outcome = hashlanes.argon2id('', 'saltsalt', options).catch((error) => error);
  });
  for (let i = 0; i < 5; i++) {
    await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
  }
}

export function useWorkerFile() {
  configure({ createWorker: () => new Worker('/dist/worker/web.js') });
}

export function failureOfHashing() {
  return hashlanes.hashPassword('').catch(({ code, message }) => ({ code, message }));
}

export function runHashVectors(answers) {
  const hashes = { ...hashlanes, ...research };
  return Object.entries(answers).flatMap(([name, { cases }]) =>
    cases.map(({ input, options }) => hex(hashes[name](decode(input), decodeOptions(options)))),
  );
}

export async function hashChosenFile(name) {
  const [file] = document.querySelector('input').files;
  const reports = [];
  const onProgress = (...report) => reports.push(report);
  const digest = hex(await hashlanes.hashStream(hashlanes[name], file, { onProgress }));
  return { digest, reports };
}

/** Why a job of 4 GiB fails: in the sync call, when it is aborted while loading, and after that. */
export async function failuresAt4GiB() {
  const costs = { memoryKiB: 2 ** 22, passes: 1, parallelism: 1 };
  const controller = new AbortController();
  const calls = [
    (async () => hashlanes.argon2idSync('', 'saltsalt', costs))(),
    hashlanes.argon2id('', 'saltsalt', { ...costs, signal: controller.signal }),
    hashlanes.argon2id('', 'saltsalt', costs),
  ];
  controller.abort(new Error('aborted'));
  return (await Promise.allSettled(calls)).map(({ reason }) => `${reason.code} ${reason.message}`);
}
