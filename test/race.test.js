// Choosing among a hash's builds by measuring them. The clock is the test's own.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { chooseBuild } from '../src/ts/wasm/select.ts';
import { runModule, runNode } from './support/node.js';
import { describeIf } from './support/vectors.js';

test.each([
  ['nothing is timed', [], 'simd'],
  ['vectors are faster', [0.4, 0.5, 0.6], 'simd'],
  ['scalar code is faster, as on Zen 5', [0.55, 0.55, 0.46], 'scalar'],
  ['the wide build is fused', [0.3, 0.18, 0.9], 'wide'],
  ['the gain is within the noise', [0.5, 0.48, 0.49], 'simd'],
  ['the clock is too coarse', [0, 0, 0], 'simd'],
  ['the first build has not run yet', [undefined, 0.1, 0.1], 'simd'],
])('where %s, the laps %j choose %s', (_, laps, winner) => {
  const builds = ['simd', 'wide', 'scalar'].map((name, i) => ({
    name,
    needs: [],
    bestLapMs: laps[i],
  }));
  expect(chooseBuild(builds, { has: () => true, distrusted: [] }).name).toBe(winner);
});

test('a fast build is not chosen if it may not run', () => {
  const builds = [
    { name: 'simd', needs: [], bestLapMs: 3 },
    { name: 'lacks a trait', needs: ['it'], bestLapMs: 1 },
    { name: 'distrusted', needs: [], bestLapMs: 1 },
    { name: 'scalar', needs: [], bestLapMs: 4 },
  ];
  expect(chooseBuild(builds, { has: () => false, distrusted: [builds[2]] }).name).toBe('simd');
});

const MiB = 2 ** 20;

/**
 * Runs `body` on a made-up processor. There, only hashing takes time: `msPerMiB(build, count)` for the
 * count-th call of that build. Gives what `body` returns, the builds compiled, and those in use.
 */
async function onProcessor(msPerMiB, body) {
  const source = `
    import { readdirSync, readFileSync } from 'node:fs';
    import { argon2Kernel, buildsInUse, settleBuild } from './dist/node/testing.js';
    const { Instance, Module } = WebAssembly, names = new Map(), calls = {}, memories = [], blockSizes = new Set();
    let ms = 0;
    process.uptime = () => ms / 1000;
    WebAssembly.Module = function (bytes) {
      const module = new Module(bytes);
      const file = readdirSync('wasm').find((file) => readFileSync('wasm/' + file).equals(bytes));
      if (file) names.set(module, file.split('.')[1]);
      return module;
    };
    WebAssembly.Instance = function (module, imports) {
      const { exports } = new Instance(module, imports), build = names.get(module);
      const { memory } = imports.env;
      memories.splice(0, 1, [memory, new Uint8Array(memory.buffer).slice()]);
      function hash_absorb(...args) {
        blockSizes.add(new Uint32Array(memory.buffer, args[1])[5]);
        calls[build] = (calls[build] ?? 0) + 1;
        ms += (${msPerMiB})(build, calls[build]) * args[4] / ${MiB};
        if (!globalThis.isFaulty?.(build, calls[build])) exports.hash_absorb(...args);
      }
      function kdf_work(...args) {
        ms += (${msPerMiB})(build);
        return exports.kdf_work(...args);
      }
      return { exports: { ...exports, hash_absorb, kdf_work } };
    };
    const piece = new Uint8Array(${MiB}).fill(7);
    const feed = (hasher, count) => Array(count).fill(piece).reduce((open, one) => open.update(one), hasher);
    const result = await (${body})();
    console.log(JSON.stringify({ result, compiled: [...names.values()], inUse: buildsInUse() }));`;
  return JSON.parse(await runModule(source));
}

const ZEN_5 = `(build) => (build === 'scalar' ? 0.9 : 1.1)`;
const LONG_HASH = `() => feed(h.blake2b.create(), 130).digest('hex')`;
const LONG_DIGEST = createHash('blake2b512')
  .update(Buffer.alloc(130 * MiB, 7))
  .digest('hex');

describe.concurrent('in a program', () => {
  test('the first 31 MiB, and any number of short messages, compile and time no other build', async () => {
    const body = `() => {
      feed(h.blake2b.create(), 31).digest();
      for (let i = 0; i < 10_000; i++) h.blake2b(piece.subarray(0, 1000));
    }`;
    expect((await onProcessor(ZEN_5, body)).compiled).toEqual(['simd']);
  });

  test.each([
    ['scalar code is faster', ZEN_5, 'scalar'],
    ['vectors are faster', `(build) => (build === 'scalar' ? 1.5 : 1)`, 'simd'],
    [
      'scalar code is faster once optimised',
      `(build, count) => (build === 'simd' ? 1.1 : count <= 20 ? 5 : 0.9)`,
      'scalar',
    ],
    [
      'only the second lap of vectors is not interrupted',
      `(build) => (build === 'scalar' ? 1.5 : calls.scalar < 12 ? 1 : 50)`,
      'simd',
    ],
    ['the clock stands still', '() => 0', 'simd'],
    [
      'the other build fails',
      `(build) => { if (build === 'scalar') throw new Error('refused'); return 1; }`,
      'simd',
    ],
  ])('where %s, an open hasher goes on with the right build', async (_, msPerMiB, winner) => {
    expect(await onProcessor(msPerMiB, LONG_HASH)).toEqual({
      result: LONG_DIGEST,
      compiled: ['simd', 'scalar'],
      inUse: [`blake2b.${winner}`],
    });
  });

  test('the first entrant does not lose by paying for cold caches and fresh memory', async () => {
    // After each pause, the next lap is slow, whichever build runs it. A lap makes 8 calls.
    const msPerMiB = `(build) => (build === 'scalar' ? 1.1 : 1) + (coldCalls-- > 0 ? 1 : 0)`;
    const body = `async () => {
      globalThis.coldCalls = 8;
      setInterval(() => (coldCalls = 8), 1).unref();
      await settleBuild(h.blake2b);
      h.blake2b('');
    }`;
    expect((await onProcessor(msPerMiB, body)).inUse).toEqual(['blake2b.simd']);
  });

  test('single calls race too, and the winner outlasts a change of settings', async () => {
    const body = `() => {
      for (let i = 0; i < 115; i++) h.blake2s(piece);
      h.configure({ simd: true });
      h.blake2s('');
    }`;
    expect((await onProcessor(ZEN_5, body)).inUse).toEqual(['blake2s.scalar']);
  });

  test('so does work that goes to the pool', async () => {
    const msPerMiB = `(build) => (build === 'wide' ? 0.5 : 1)`;
    const body = `async () => {
      const pieces = Array(130).fill(piece);
      return h.toHex(await h.hashStream(h.blake3, pieces.values())) === feed(h.blake3.create(), 130).digest('hex');
    }`;
    expect(await onProcessor(msPerMiB, body)).toMatchObject({
      result: true,
      inUse: ['blake3.wide'],
    });
  });

  test('a wide build that turns fast and wrong in its last lap is dropped', async () => {
    const body = `async () => {
      globalThis.isFaulty = (build, count) => build === 'wide' && count > 60;
      await settleBuild(h.kt128);
      h.kt128('');
      return (await h.runtimeInfo()).reason;
    }`;
    expect(
      await onProcessor(`(build, count) => (build === 'wide' && count > 60 ? 0.1 : 1)`, body),
    ).toMatchObject({
      result: expect.stringContaining('kangaroo-twelve.wide gave a wrong answer'),
      inUse: ['kangaroo-twelve.simd'],
    });
  });

  test('a lap has the default options, and leaves its memory as it was', async () => {
    const body = `() => {
      for (let i = 0; i < 33; i++) h.parallelhash128(piece, { blockSize: 2 ** 16 });
      const isClean = ([memory, fresh]) => Buffer.from(memory.buffer).every((byte, i) => byte === (fresh[i] ?? 0));
      return [memories.map(isClean), [...blockSizes]];
    }`;
    expect((await onProcessor(ZEN_5, body)).result).toEqual([[true], [2 ** 16, 8192]]);
  });

  test.each([
    ['with simd: false', `h.configure({ simd: false }), h.blake2b`, 'scalar'],
    [
      'HopMAC, which has no lap without a key',
      '{ create: () => h.hopmac128.create({ key: piece }) }',
      'simd',
    ],
    ['SHA-256, whose vectors serve hashMany', 'h.sha256', 'simd'],
    ['Grøstl, whose scalar build is not constant-time', 'h.groestl256', 'simd'],
  ])('%s, one build runs alone', async (_, hash, build) => {
    const { compiled } = await onProcessor(
      ZEN_5,
      `() => feed((${hash}).create(), 42).digest('hex')`,
    );
    // Whether there is relaxed SIMD depends on Node's version.
    expect(compiled.map((name) => name.replace('relaxed', 'simd'))).toEqual([build]);
  });
});

/** From the test suite of Argon2's reference implementation. */
const STORED =
  '$argon2id$v=19$m=65536,t=2,p=1$c29tZXNhbHQ$CTFhFdXPJO1aFaMaO6Mm5c8y7cJHAph8ArZWb2GRPPc';

describe.concurrent('Argon2 in Node', () => {
  test('begins its race only after 1 GiB of work, once that is done', async () => {
    const body = `async () => {
      const { race } = argon2Kernel, heats = [];
      for (let i = 0; i < 2; i++) {
        const pending = h.argon2id('', 'saltsalt', { memoryKiB: 1024, passes: 512, parallelism: 1 });
        heats.push(race.heats);
        await pending;
      }
      return [...heats, race.heats];
    }`;
    expect((await onProcessor('() => 1', body)).result).toEqual([0, 0, 1]);
  });

  test.each([
    ['wide', 0.8],
    ['simd', 1.3],
  ])('takes its %s build where the wide one needs %f of the time', async (winner, share) => {
    const body = `async () => (await settleBuild('argon2'), h.verifyPassword('${STORED}', 'password'))`;
    const outcome = await onProcessor(`(build) => (build === 'wide' ? ${share} : 1)`, body);
    expect(outcome).toMatchObject({ result: true, inUse: [`argon2.${winner}`] });
  });
});

describeIf(
  !spawnSync('prlimit', ['-V']).error,
  'prlimit is not on PATH',
  'under a limit on address space',
  () => {
    test('a login still finds room after much hashing', async () => {
      const source = `
      import * as h from 'hashlanes';
      h.blake3(new Uint8Array(${33 * MiB}));
      console.log(await h.verifyPassword('${STORED}', 'password'));`;
      const args = [`--as=${24 * 2 ** 30}`, process.execPath, '--input-type=module', '-e', source];
      expect(await runNode(args, { program: 'prlimit' })).toBe('true');
    });
  },
);
