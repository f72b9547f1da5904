export default {
  sha256: { sources: ['sha2/sha256.c'] },
};
