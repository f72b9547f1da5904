import { expectSameOutput, fewer, median, ratioOf, rounded, table, times } from './figures.js';

export const SCRYPT = { N: 2 ** 15, r: 8, p: 1 };

const IN_PAGES = ['hash-wasm', '@noble/hashes'];

const onKernel = (name, costs) => ({
  title: `PBKDF2-${name}, 20,000 iterations`,
  scheme: 'pbkdf2',
  costs: { ...costs, iterations: 20_000 },
  peers: { 'Node 24': ['hash-wasm'], Chromium: ['hash-wasm'] },
});

const CASES = [
  {
    title: 'scrypt, N=2^15, r=8, p=1',
    scheme: 'scrypt',
    costs: SCRYPT,
    peers: { 'Node 24': ['node:crypto'], Chromium: IN_PAGES },
  },
  {
    title: 'scrypt, N=2^15, r=8, p=4',
    scheme: 'scrypt',
    costs: { ...SCRYPT, p: 4 },
    peers: { 'Node 24': ['node:crypto'], Chromium: IN_PAGES },
  },
  {
    title: 'bcrypt, cost 10',
    scheme: 'bcrypt',
    costs: { cost: 10 },
    peers: { 'Node 24': ['bcrypt (native)'], Chromium: ['hash-wasm'] },
  },
  {
    title: "The same by `hashlanes/compat/bcrypt`'s `compare`",
    scheme: 'bcrypt',
    ours: 'hashlanes/compat/bcrypt',
    costs: { cost: 10 },
    peers: { 'Node 24': ['bcrypt (native)'], Chromium: ['hash-wasm'] },
  },
  {
    title: 'The same at cost 4, 200 calls at once',
    scheme: 'bcrypt',
    ours: 'hashlanes/compat/bcrypt',
    costs: { cost: 4, calls: 200 },
    peers: { 'Node 24': ['bcrypt (native)'], Chromium: ['hash-wasm'] },
  },
  {
    title: 'PBKDF2-SHA-256, 600,000 iterations',
    scheme: 'pbkdf2',
    costs: { hash: 'sha256', iterations: 600_000 },
    peers: { 'Node 24': ['node:crypto'], Chromium: IN_PAGES },
  },
  onKernel('SHA-256 with `onProgress`', { hash: 'sha256', wantsProgress: true }),
  onKernel('SHA3-256', { hash: 'sha3_256' }),
  onKernel('BLAKE2b', { hash: 'blake2b' }),
];

export const derivationReports = {
  async derivation({ inEach, rounds }) {
    const tables = await inEach(['Node 24', 'Chromium'], async (run, engine) => {
      const rows = [];
      for (const { title, scheme, ours = 'hashlanes', costs, peers } of CASES) {
        const names = [ours, ...peers[engine]];
        // These peers take seconds for a call.
        const turns = names.includes('@noble/hashes')
          ? { rounds: fewer(fewer(rounds)), warmUps: 0 }
          : { rounds };
        const results = await run('derivation', { scheme, costs, names, ...turns });
        expectSameOutput(Object.values(results), title);
        for (const peer of peers[engine]) {
          const both = [results[ours], results[peer]];
          rows.push([
            title,
            peer,
            ...both.map((one) => rounded(median(one.times))),
            times(ratioOf(...both)),
          ]);
        }
      }
      return table([engine, 'peer', 'ours, ms', 'peer, ms', 'ratio'], rows);
    });
    return [
      '## scrypt, bcrypt and PBKDF2',
      "Ours are jobs of the pool. At 600,000 iterations we hand PBKDF2 to the platform's own; the rows of 20,000 run our kernels. bcrypt's figures are of checking a stored hash.",
      ...tables,
    ];
  },
};
