export default {
  sha3: {
    sources: ['keccak/sha3.c'],
    stackBytes: 1280,
  },
  'kangaroo-twelve': {
    sources: ['keccak/kangaroo_twelve.c'],
    builds: ['wide', 'simd', 'scalar'],
  },
};
