export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export function printTable(title, header, rows) {
  const lines = [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`);
  console.log(`\n${title}\n\n${lines.join('\n')}`);
}
