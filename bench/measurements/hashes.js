import { loadCalls } from '../contenders/calls.js';
import * as hashes from '../contenders/hashes.js';
import { loadAll, noise, repeated, takeTurns } from './support.js';

export async function throughput({ names, length, repeats, rounds, turnMs = 10 }) {
  const message = noise(length);
  const loaders = Object.fromEntries(
    names.map((name) => [name, hashes.contenders[name] ?? hashes.ours(name)]),
  );
  const calls = await loadAll(loaders, names);
  for (const [name, hash] of Object.entries(calls)) {
    calls[name] = repeated(repeats, () => hash(message));
  }
  return takeTurns(calls, rounds, turnMs);
}

/** By case: the number of calls in a turn, and each library's results. */
export async function everydayCalls({ rounds }) {
  const all = {};
  for (const [title, { repeats = 2000, ...calls }] of Object.entries(await loadCalls())) {
    const present = Object.entries(calls).filter(([, call]) => call);
    const turns = Object.fromEntries(
      present.map(([name, call]) => [name, repeated(repeats, call)]),
    );
    all[title] = { repeats, results: await takeTurns(turns, rounds, 10, 5) };
  }
  return all;
}

/** SHA-256 of many messages, with the digests back to back. */
export async function many({ count, length, rounds }) {
  const { hashMany, sha256 } = await import('hashlanes');
  const buffer = noise(count * length);
  const array = Array.from({ length: count }, (_, i) => buffer.slice(i * length, (i + 1) * length));
  const callForEach = (hash) => () => {
    const digests = new Uint8Array(32 * count);
    for (let i = 0; i < count; i++) digests.set(hash(array[i]), 32 * i);
    return digests;
  };
  const calls = {
    'an array': () => hashMany(sha256, array),
    'one buffer': () => hashMany(sha256, buffer, { inputLength: length }),
    'hash-wasm': callForEach(await hashes.contenders['SHA-256: hash-wasm']()),
    'our own `sha256`': callForEach(sha256),
  };
  return takeTurns(calls, rounds, 10);
}

export async function streamInMemory({ length, rounds }) {
  const { hashStream, kt128 } = await import('hashlanes');
  const message = noise(length);
  return takeTurns(
    { single: () => kt128(message), stream: () => hashStream(kt128, message) },
    rounds,
    0,
  );
}

/** RFSB's operations, each beside what it stands in for. */
export async function rfsb({ batchSizes, repeats, rounds }) {
  const { rfsb509, rfsb509Compress, rfsb509Update, rfsb509VerifyBatch } = await import(
    'hashlanes/research'
  );
  const blocks = noise(112 * Math.max(...batchSizes));
  const claims = Array.from({ length: blocks.length / 112 }, (_, i) => {
    const block = blocks.subarray(112 * i, 112 * i + 112);
    return { block, output: rfsb509Compress(block) };
  });
  const [{ block, output }] = claims;
  const [before, after] = [block.slice(50, 51), Uint8Array.of(~block[50])];
  const changed = block.with(50, after[0]);
  const message = noise(48_000);

  const calls = {
    update: repeated(repeats, () => rfsb509Update(output, 50, before, after)),
    recompute: repeated(repeats, () => rfsb509Compress(changed)),
    table: () => rfsb509(message),
    constantTime: () => rfsb509(message, { constantTime: true }),
  };
  const holds = (claim) => {
    const computed = rfsb509Compress(claim.block);
    for (let i = 0; i < 64; i++) if (computed[i] !== claim.output[i]) return false;
    return true;
  };
  for (const size of batchSizes) {
    const batch = claims.slice(0, size);
    calls[`batch ${size}`] = () => [+rfsb509VerifyBatch(batch)];
    calls[`each ${size}`] = () => [+batch.every(holds)];
  }
  return takeTurns(calls, rounds, 10);
}
