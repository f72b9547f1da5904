import { expectSameOutput, median, ratioOf, rounded, table, times } from './figures.js';

export const researchReports = {
  async rfsb({ inEach, rounds }) {
    const batchSizes = [1000, 10_000, 40_000, 100_000];
    const pairs = [
      ['1,000 updates of one byte; recomputing', 'update', 'recompute'],
      ['48,000 bytes; the same with `constantTime`', 'table', 'constantTime'],
      ...batchSizes.map((size) => [
        `A batch of ${rounded(size)}; one by one`,
        `batch ${size}`,
        `each ${size}`,
      ]),
    ];
    const header = ['the first; the second'];
    const columns = await inEach(['Node 24', 'Chromium'], async (run, engine) => {
      const results = await run('rfsb', { batchSizes, repeats: 1000, rounds });
      header.push(`${engine}, ms`, 'ratio');
      return pairs.map(([title, ...names]) => {
        const both = names.map((name) => results[name]);
        expectSameOutput(both, title);
        return [
          both.map((result) => rounded(median(result.times))).join('; '),
          times(ratioOf(...both)),
        ];
      });
    });
    return [
      '## RFSB',
      'Here a ratio is the second time divided by the first. A batch gains little, because checking and copying a claim in JavaScript takes nearly as long as recomputing it.',
      table(
        header,
        pairs.map(([title], i) => [title, ...columns.flatMap((column) => column[i])]),
      ),
    ];
  },
};
