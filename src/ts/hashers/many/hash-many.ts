import { refuseExtra } from '../../common/arguments.js';
import { allocate, type Bytes, type Input, viewOf, wipe } from '../../common/bytes.js';
import { typeName, wrongType } from '../../common/errors.js';
import { readInteger, readOptions } from '../../common/options.js';
import { optionNames, toConfig, wipeValues } from '../../hash-driver/checked-options.js';
import { MAX_LENGTH } from '../../hash-driver/facts.js';
import { messageSpecOf } from '../define-hash.js';
import type { Hash, OptionsArgument } from '../types.js';
import { DigestWriter, GROUP_BYTES } from './digest-writer.js';
import { Gatherer, privateView } from './gatherer.js';

/** Options of `hashMany` for one buffer, beside the hash's own. */
export interface HashManyOptions {
  /** The length of each message in the buffer, in bytes. */
  inputLength: number;
}

const CALL = 'hashMany';

/** The messages of a call, before any is read. */
interface Messages {
  readonly count: number;
  writeTo(writer: DigestWriter): void;
}

function viewOfElement(input: unknown, index: number): Uint8Array {
  try {
    return viewOf(CALL, 'an input', input);
  } catch {
    // Fails again, by name. To make each element's name in advance would take longer than its copy.
    return viewOf(CALL, `inputs[${index}]`, input);
  }
}

function writeElements(writer: DigestWriter, inputs: readonly unknown[], count: number): void {
  const gatherer = new Gatherer(CALL, writer, count);
  try {
    for (let index = 0; index < count; index++) {
      const input = inputs[index];
      if (typeof input === 'string') gatherer.addText(input);
      else gatherer.add(viewOfElement(input, index));
    }
    gatherer.flush();
  } finally {
    gatherer.wipe();
  }
}

function messagesOfArray(inputs: readonly unknown[], inputLength: unknown): Messages {
  if (inputLength !== undefined)
    throw new TypeError(`${CALL}: inputLength is for one buffer, but inputs is an array`);
  const count = inputs.length;
  return { count, writeTo: (writer) => writeElements(writer, inputs, count) };
}

function messagesOfBuffer(inputs: unknown, inputLength: unknown): Messages {
  if (!ArrayBuffer.isView(inputs) && !/^(Shared)?ArrayBuffer$/.test(typeName(inputs)))
    throw wrongType(CALL, 'inputs', 'an array, or an ArrayBuffer or a view of one', inputs);
  const bytes = privateView(viewOf(CALL, 'inputs', inputs));
  if (inputLength === undefined)
    throw new TypeError(`${CALL}: inputs is one buffer, so inputLength is required`);
  const length = readInteger(CALL, 'inputLength', inputLength, [1, Number.MAX_SAFE_INTEGER]);
  if (bytes.length % length !== 0) {
    throw new RangeError(
      `${CALL}: inputs must be a multiple of inputLength (${length}) bytes long, got ${bytes.length}`,
    );
  }

  const count = bytes.length / length;
  function writeTo(writer: DigestWriter): void {
    const batchCount = Math.min(count, writer.batchCount, Math.floor(GROUP_BYTES / length));
    const lengths = new Uint32Array(batchCount).fill(length);
    const step = Math.max(batchCount, 1) * length;
    for (let at = 0; at < bytes.length; at += step) {
      const messages = bytes.subarray(at, at + step);
      if (batchCount === 0) writer.writeOne(messages);
      else writer.writeBatch(messages, lengths.subarray(0, messages.length / length));
    }
  }
  return { count, writeTo };
}

/**
 * Hashes each of `inputs`, and returns the digests back to back. SHA-224, SHA-256, SHA-3, Keccak,
 * BLAKE3 and MD5 take several short messages at a time, which is much faster than a call for each.
 * The options are the hash's own, and hold for every message.
 */
export function hashMany<Options>(
  hash: Hash<Options>,
  inputs: readonly Input[],
  ...options: OptionsArgument<NoInfer<Options>>
): Bytes;
/** The same for messages of `inputLength` bytes each in one buffer, such as a level of a Merkle tree. */
export function hashMany<Options>(
  hash: Hash<Options>,
  inputs: ArrayBufferLike | ArrayBufferView,
  options: NoInfer<Options> & HashManyOptions,
): Bytes;
export function hashMany(
  hash: unknown,
  inputs: unknown,
  options?: unknown,
  extra?: unknown,
): Bytes {
  refuseExtra(CALL, extra);
  const spec = messageSpecOf(CALL, hash);
  const given = readOptions(CALL, options, [...optionNames(spec), 'inputLength']);
  const config = toConfig(CALL, spec, given);
  let output: Bytes | undefined;
  try {
    const { count, writeTo } = Array.isArray(inputs)
      ? messagesOfArray(inputs, given.inputLength)
      : messagesOfBuffer(inputs, given.inputLength);
    const outputLength = count * config.outputLength;
    if (outputLength > MAX_LENGTH) {
      throw new RangeError(
        `${CALL}: the result must be at most ${MAX_LENGTH} bytes long, got ${count} digests of ${config.outputLength}`,
      );
    }
    output = allocate(CALL, outputLength);
    writeTo(new DigestWriter(spec, config, output));
    return output;
  } catch (error) {
    wipe(output);
    throw error;
  } finally {
    wipeValues(config.values);
  }
}
