// Turning times into the figures and tables of a report.

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The peer's time divided by ours. Round by round, since the machine's speed drifts between rounds. */
export const ratioOf = (ours, peer) =>
  median(peer.times.map((ms, round) => ms / ours.times[round]));

export const times = (ratio) => `${ratio.toFixed(2)}×`;

/** About half the rounds, for slow calls. The number is odd, so that there is a middle one. */
export const fewer = (rounds) => (rounds >> 1) | 1;

export const megabytesPerSecond = (bytes, ms) => bytes / ms / 1000;

/** Three significant digits, or all those before the point. */
export const rounded = (value) =>
  value >= 100 ? Math.round(value).toLocaleString('en') : value.toPrecision(value < 1 ? 2 : 3);

export const table = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

export function expectSameOutput(results, what) {
  const outputs = new Set(results.map(({ output }) => output));
  if (outputs.size > 1) throw new Error(`The contenders disagree on ${what}.`);
}
