import { rounded, table } from './figures.js';

const MIB = 2 ** 20;

const MAX_REFUSAL_MS = 50;
/** At ten times the size. Generous, for a noisy machine, and far below a square's hundred. */
const MAX_GROWTH = 30;

const BEYOND = [
  ['A password of 1 GiB', 'password', 1024 * MIB, 'RangeError'],
  ['A password of 500 million characters', 'text', 5e8, 'RangeError'],
  ['A stored hash of 500 million characters', 'storedHash', 5e8, 'MALFORMED_HASH'],
  ['A stored hash that asks for 4 TiB', 'storedCost', 2 ** 32 - 1, 'COST_LIMIT'],
  ['Saved SHA-256 state of 1 GiB', 'state', 1024 * MIB, 'INVALID_STATE'],
  ['A BLAKE2b key of 1 GiB', 'key', 1024 * MIB, 'RangeError'],
  ['An output of 1 TiB', 'output', 2 ** 40, 'RangeError'],
];

const WITHIN = [
  ['Argon2, `memoryKiB`', 'memory', 65_536],
  ['Argon2, `passes` over 19 MiB', 'passes', 3],
  ['Argon2, lanes of 8 KiB', 'lanes', 256],
  ['Argon2, bytes of salt', 'salt', MIB],
  ['Argon2, bytes of output', 'tag', MIB],
  ['KT128, bytes of message', 'message', 64 * MIB],
  ['KT128, bytes of output', 'output', 10 * MIB],
  ['KT128, bytes of customization, saved and restored', 'savedOption', MIB],
  ['`toHex` and `fromHex`, bytes', 'hex', MIB],
];

export const limitReports = {
  async limits({ inEach }) {
    const tables = await inEach(['Node 24'], async (run) => {
      const [refused, scaled] = [[], []];
      for (const [title, name, size, expected] of BEYOND) {
        const { refusal, ms } = await run('atSize', { name, size });
        if (refusal !== expected || ms > MAX_REFUSAL_MS)
          throw new Error(`${title} gave ${refusal} after ${ms} ms.`);
        refused.push([title, `\`${refusal}\``, rounded(ms)]);
      }
      for (const [title, name, size] of WITHIN) {
        const warmSize = Math.ceil(size / 4);
        const both = [
          await run('atSize', { name, size, warmSize }),
          await run('atSize', { name, size: 10 * size, warmSize }),
        ];
        if (both.some(({ refusal }) => refusal)) throw new Error(`${title} was refused.`);
        const [small, large] = both;
        if (
          large.ms > MAX_GROWTH * small.ms ||
          large.addedMiB > MAX_GROWTH * Math.max(small.addedMiB, 4)
        )
          throw new Error(`${title} grows out of proportion: ${JSON.stringify(both)}`);
        scaled.push([
          title,
          size.toLocaleString('en'),
          both.map(({ ms }) => rounded(ms)).join('; '),
          both.map(({ addedMiB }) => addedMiB.toFixed(0)).join('; '),
        ]);
      }
      return [
        table(['beyond a limit', 'refusal', 'ms'], refused),
        table(
          ['within the limits', 'size', 'ms; at ten times the size', 'MiB added; at ten times'],
          scaled,
        ),
      ];
    });
    return ['## Large arguments', 'Each runs once, in a fresh process.', ...tables.flat()];
  },
};
