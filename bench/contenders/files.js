// Ways to hash a file. Each takes a path in Node or a File in a page, and resolves to the call to time.

export const PART_SIZE = 8 * 2 ** 20;

const hashFile = (name) => async (file) => {
  const hashlanes = await import('hashlanes');
  return () => hashlanes.hashFile(hashlanes[name], file);
};

const hashStream = (name) => async (path) => {
  const { createReadStream } = await import('node:fs');
  const hashlanes = await import('hashlanes');
  return () => hashlanes.hashStream(hashlanes[name], createReadStream(path));
};

const hashParts = (name) => async (file) => {
  const hashlanes = await import('hashlanes');
  return async () => {
    const all = [];
    for await (const { digests } of hashlanes.hashParts([hashlanes[name]], file, {
      partSize: PART_SIZE,
    }))
      all.push(...digests[0]);
    return all;
  };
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

  '`hashStream(kt128, createReadStream(path))`': hashStream('kt128'),
  '`hashStream(sha256, createReadStream(path))`': hashStream('sha256'),

  async '`hashFile(sha256.create())`'(file) {
    const { hashFile, sha256 } = await import('hashlanes');
    return () => hashFile(sha256.create(), file);
  },

  async '`hashFile([md5, sha256])`'(file) {
    const { hashFile, md5, sha256 } = await import('hashlanes');
    return async () => Buffer.concat(await hashFile([md5, sha256], file));
  },

  '`hashParts([md5])`': hashParts('md5'),
  '`hashParts([sha256])`': hashParts('sha256'),

  async 'our KT128 in a loop'(path) {
    const { kt128 } = await import('hashlanes');
    return readLoop(path, () => kt128.create());
  },

  async 'SHA-256: node:crypto'(path) {
    const { createHash } = await import('node:crypto');
    return readLoop(path, () => createHash('sha256'));
  },

  async 'MD5 and SHA-256: node:crypto'(path) {
    const { createHash } = await import('node:crypto');
    return readLoop(path, () => {
      const both = [createHash('md5'), createHash('sha256')];
      return {
        update: (chunk) => both.map((hash) => hash.update(chunk)),
        digest: () => Buffer.concat(both.map((hash) => hash.digest())),
      };
    });
  },

  'BLAKE3: hash-wasm': hashWasmParts('createBLAKE3', Number.MAX_SAFE_INTEGER),
  'MD5: hash-wasm': hashWasmParts('createMD5', PART_SIZE),
};
