export default {
  sha256: { sources: ['sha2/sha256.c'] },
  sha512: { sources: ['sha2/sha512.c'] },
};
