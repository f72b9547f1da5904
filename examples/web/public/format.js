// Numbers and lists as people read them.

export const number = (value) => value.toLocaleString('en', { maximumFractionDigits: 0 });

export const count = (value, one, many = `${one}s`) =>
  `${number(value)} ${value === 1 ? one : many}`;

export const duration = (ms) => (ms < 999.5 ? `${number(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

export const memory = (kib) =>
  kib % 2 ** 20 === 0 ? `${kib / 2 ** 20} GiB` : `${number(kib / 1024)} MiB`;

export function rate(bytes, ms) {
  const megabytes = bytes / Math.max(ms, 1) / 1000;
  return `${megabytes < 10 ? megabytes.toPrecision(2) : number(megabytes)} MB/s`;
}

export const allOf = (words) => new Intl.ListFormat('en-GB').format(words);
export const anyOf = (words) => new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(words);
