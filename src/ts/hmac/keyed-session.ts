// HMAC in one go, from the two blocks of its key that begin its inner and its outer hash.
import { allocate, type Bytes, type Message, wipe, withBytes } from '../common/bytes.js';
import { encodeTextInto, roomForText } from '../common/text.js';
import { openSession } from '../hash-driver/call-session.js';
import { digestOf, suitsNative } from '../hash-driver/digest.js';
import type { Config, HashSpec } from '../hash-driver/facts.js';

const INNER_PAD = 0x3636_3636;
const OUTER_PAD = 0x5c5c_5c5c;

export interface KeyBlocks {
  readonly inner: Bytes;
  readonly outer: Bytes;
  /** The outer block, and room for the inner digest after it. */
  readonly outerMessage: Bytes;
  /** All of them, for going through them four bytes at a time. `outer` begins at `outerWord`. */
  readonly words: Int32Array;
  readonly outerWord: number;
}

/** Used again and again, since making a buffer takes longer than hashing a block. */
let last: KeyBlocks | undefined;

function blankBlocks({ name, blockLength }: HashSpec, { outputLength }: Config): KeyBlocks {
  const messageLength = blockLength + outputLength;
  if (last?.inner.length === blockLength && last.outerMessage.length === messageLength) return last;
  const outerWord = Math.ceil(blockLength / 4);
  const { buffer } = allocate(name, 3 * 4 * outerWord);
  last = {
    inner: new Uint8Array(buffer, 0, blockLength),
    outer: new Uint8Array(buffer, 4 * outerWord, blockLength),
    outerMessage: new Uint8Array(buffer, 4 * outerWord, messageLength),
    words: new Int32Array(buffer),
    outerWord,
  };
  return last;
}

/** A key that is longer than a block is hashed first. */
function writeKey(spec: HashSpec, config: Config, key: Message, block: Bytes): void {
  if (typeof key !== 'string') {
    const digest = key.length > block.length ? digestOf(spec, config, key) : undefined;
    block.set(digest ?? key);
    wipe(digest);
  } else if (roomForText(key) <= block.length) encodeTextInto(key, block);
  else withBytes(spec.name, 'key', key, (bytes) => writeKey(spec, config, bytes, block));
}

/** Lends the blocks to `use`, which must run none of the caller's code. They are wiped afterwards. */
export function withKeyBlocks<Result>(
  spec: HashSpec,
  config: Config,
  key: Message,
  use: (blocks: KeyBlocks) => Result,
): Result {
  const blocks = blankBlocks(spec, config);
  const { inner, words, outerWord } = blocks;
  try {
    writeKey(spec, config, key, inner);
    for (let i = 0; i < outerWord; i++) {
      const word = words[i] as number;
      words[i] = word ^ INNER_PAD;
      words[outerWord + i] = word ^ OUTER_PAD;
    }
    return use(blocks);
  } finally {
    words.fill(0);
  }
}

/** Both hashes run in one session, and the inner digest passes between them in the blocks' own buffer. */
function macInKernel(
  spec: HashSpec,
  config: Config,
  blocks: KeyBlocks,
  pieces: readonly Message[],
): Bytes {
  const { outputLength } = config;
  const session = openSession(spec, config, true);
  try {
    session.init();
    session.feed(blocks.inner);
    for (const piece of pieces) session.feedMessage(piece);
    session.finish();
    session.squeezeInto(blocks.outerMessage, spec.blockLength, outputLength);
    session.restart();
    session.feed(blocks.outerMessage);
    session.finish();
    return session.squeeze(outputLength);
  } finally {
    session.close();
  }
}

export function macOf(
  spec: HashSpec,
  config: Config,
  blocks: KeyBlocks,
  pieces: readonly Message[],
): Bytes {
  if (!suitsNative(spec, pieces)) return macInKernel(spec, config, blocks, pieces);
  const innerDigest = digestOf(spec, config, blocks.inner, ...pieces);
  blocks.outerMessage.set(innerDigest, spec.blockLength);
  wipe(innerDigest);
  return digestOf(spec, config, blocks.outerMessage);
}
