// Ways to hash a file. Each takes a path in Node or a File in a page, and resolves to the call to time.

export const PART_SIZE = 8 * 2 ** 20;

const hashFile = (name) => async (file) => {
  const hashlanes = await import('hashlanes');
  return () => hashlanes.hashFile(hashlanes[name], file);
};

/** `create` gives a hasher with `update` and `digest`. */
async function readLoop(path, create) {
  const { createReadStream } = await import('node:fs');
  return async () => {
    const hasher = create();
    for await (const chunk of createReadStream(path)) hasher.update(chunk);
    return hasher.digest();
  };
}

/** The digests of a File's parts, back to back, from one reading of it. */
const hashWasmParts = (create, partSize) => async (file) => {
  const hasher = await (await import('hash-wasm'))[create]();
  return async () => {
    const digests = [];
    let offset = 0;
    hasher.init();
    for await (let chunk of file.stream()) {
      while (chunk.length > 0) {
        const piece = chunk.subarray(0, partSize - (offset % partSize));
        hasher.update(piece);
        chunk = chunk.subarray(piece.length);
        offset += piece.length;
        if (offset % partSize === 0 || offset === file.size) {
          digests.push(...hasher.digest('binary'));
          hasher.init();
        }
      }
    }
    return digests;
  };
};

export const contenders = {
  '`hashFile(blake3)`': hashFile('blake3'),
  '`hashFile(kt128)`': hashFile('kt128'),
  '`hashFile(sha256)`': hashFile('sha256'),

  async '`hashStream(kt128, createReadStream(path))`'(path) {
    const { createReadStream } = await import('node:fs');
    const { hashStream, kt128 } = await import('hashlanes');
    return () => hashStream(kt128, createReadStream(path));
  },

  async '`hashParts([md5])`'(file) {
    const { hashParts, md5 } = await import('hashlanes');
    return async () => {
      const all = [];
      for await (const { digests } of hashParts([md5], file, { partSize: PART_SIZE }))
        all.push(...digests[0]);
      return all;
    };
  },

  async 'our KT128 in a loop'(path) {
    const { kt128 } = await import('hashlanes');
    return readLoop(path, () => kt128.create());
  },

  async 'SHA-256: node:crypto'(path) {
    const { createHash } = await import('node:crypto');
    return readLoop(path, () => createHash('sha256'));
  },

  'BLAKE3: hash-wasm': hashWasmParts('createBLAKE3', Number.MAX_SAFE_INTEGER),
  'MD5: hash-wasm': hashWasmParts('createMD5', PART_SIZE),
};
