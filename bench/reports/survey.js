// Every hash at every length, and how compact each is.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/run.js';
import { SPECS } from '../../scripts/specs.js';
import { oneHashPerKernel } from './builds.js';
import { median, megabytesPerSecond, rounded, table } from './figures.js';

const LENGTHS = [8, 64, 576, 1536, 4096, 2 ** 20];
const FOR_SCALE = ['BLAKE3: hash-wasm', 'SHA-256: node:crypto'];
const OF_2008 = ['arirang256', 'blake32r1', 'groestl256r1', 'skein256r1'];

const fileOf = ({ builds }, build) => builds.find(({ name }) => name.endsWith(`.${build}`))?.code;
const bytesOf = (file) => (file ? rounded(statSync(join(root, 'wasm', file)).size) : '');

export const surveyReports = {
  async survey({ inEach, rounds }) {
    const names = [...Object.keys(SPECS), ...FOR_SCALE];
    const [speeds] = await inEach(['Node 24'], async (run) => {
      const byName = Object.fromEntries(names.map((name) => [name, []]));
      for (const length of LENGTHS) {
        const repeats = Math.ceil(100_000 / (length + 400));
        const results = await run('throughput', { names, length, repeats, rounds, turnMs: 3 });
        for (const name of names)
          byName[name].push(megabytesPerSecond(length * repeats, median(results[name].times)));
      }
      return byName;
    });

    const chosen = oneHashPerKernel();
    function compactness(name) {
      const { kernel, stateLength, stride, holdBack } = SPECS[name];
      const state = typeof stateLength === 'number' ? stateLength : stateLength([]);
      return [
        `\`${name}\``,
        bytesOf(fileOf(kernel, 'simd')),
        bytesOf(fileOf(kernel, 'scalar')),
        state,
        (stride + holdBack - 1).toLocaleString('en'),
        rounded(speeds[name].at(-1)),
      ];
    }
    const header = ['hash', 'SIMD module', 'scalar module', 'state', 'most pending input', 'MB/s'];
    return [
      '## Every hash',
      'The figures are MB/s, by the length of the message in bytes. All take turns in one process, so a short message costs more here than where a program uses one hash. MACs have a key of 32 bytes, and TupleHash one element. The last two rows are not ours.',
      table(
        ['hash', ...LENGTHS.map((length) => length.toLocaleString('en'))],
        names.map((name) => [SPECS[name] ? `\`${name}\`` : name, ...speeds[name].map(rounded)]),
      ),
      '## Compactness',
      `Sizes are in bytes, uncompressed, and each kernel has a row. Where there is no SIMD module, it would be no faster. FSB also has a table of ${bytesOf('fsb-pi.bin')} bytes.`,
      table(header, chosen.filter((name) => !OF_2008.includes(name)).map(compactness)),
      'These four are candidates for SHA-3, as they were submitted in 2008:',
      table(header, OF_2008.map(compactness)),
    ];
  },
};
