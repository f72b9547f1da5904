function keccakRoundConstants() {
  let register = 1;
  return Array.from({ length: 24 }, () => {
    let constant = 0n;
    for (let j = 0n; j < 7n; j++) {
      if (register & 1) constant |= 1n << (2n ** j - 1n);
      register = (register << 1) ^ (register & 0x80 ? 0x171 : 0);
    }
    return constant;
  });
}

function keccakRotations() {
  const rotations = Array(25).fill(0);
  for (let t = 0, x = 1, y = 0; t < 24; t++, [x, y] = [y, (2 * x + 3 * y) % 5]) {
    rotations[x + 5 * y] = (((t + 1) * (t + 2)) / 2) % 64;
  }
  return rotations;
}

export const keccak = () => [
  ['ROUND_CONSTANTS', 64, 'FIPS 202 section 3.2.5.', keccakRoundConstants()],
  ['ROTATIONS', 8, 'FIPS 202 section 3.2.2, for lane x + 5y.', keccakRotations()],
];
