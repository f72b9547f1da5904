// Each round of BLAKE3 reads the order of the round before it in this order.
const PERMUTATION = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8];

export function blake3() {
  const orders = [[...PERMUTATION.keys()]];
  while (orders.length < 7) orders.push(PERMUTATION.map((i) => orders.at(-1)[i]));
  const packed = orders.map((order) => order.reduce((word, i) => 16n * word + BigInt(i), 0n));
  return [['ORDER', 64, "BLAKE3's message order in each round, first entry leftmost.", packed]];
}
