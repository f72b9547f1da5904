import kernel256 from '#hash-kernel/lsh256';
import kernel512 from '#hash-kernel/lsh512';
import { type Bytes, type Input, withBytes } from '../common/bytes.js';
import { readInteger, readOptions } from '../common/options.js';
import { optionNames, toConfig } from '../hash-driver/checked-options.js';
import { digestOf } from '../hash-driver/digest.js';
import type {
  Config,
  GivenOptions,
  HashKernel,
  HashSpec,
  NumberOption,
} from '../hash-driver/facts.js';
import { defineHash } from '../hashers/define-hash.js';
import type { Hash, LengthOptions } from '../hashers/types.js';

/** Options of `lsh256` and `lsh512`. */
export interface LshOptions extends LengthOptions {
  /**
   * The digest's length in bits, in place of `outputLength`: 1 to 256, or to 512. The unused low
   * bits of its last byte are 0.
   */
  outputBits?: number | undefined;
}

/** What one call of `lsh256` or `lsh512` takes. A hasher, `hashStream` and `hmac` take whole bytes. */
export interface LshCallOptions extends LshOptions {
  /** The input's length in bits. It must end in the last byte, whose unused low bits are ignored. */
  inputBits?: number | undefined;
}

/** LSH: a hash whose one call also takes `inputBits`. */
export type Lsh = ((input: Input, options?: LshCallOptions) => Bytes) & Hash<LshOptions>;

const bytesFor = (bits: number) => Math.ceil(bits / 8);

/** The kernel gets 0 for whole bytes, so that their saved state is that of `outputLength`. */
const OUTPUT_BITS: NumberOption = {
  name: 'outputBits',
  read: (_, bits = 0) => ((bits as number) % 8 > 0 ? (bits as number) : 0),
  isPossible: (bits, outputLength) =>
    bits === 0 || (bits % 8 > 0 && bytesFor(bits) === outputLength),
  sinceVersion: 2,
};

/** Checks `outputBits`, and sets the `outputLength` that it implies. */
function withOutputLength(call: string, given: GivenOptions, size: number): GivenOptions {
  if (given.outputBits === undefined) return given;
  const bits = readInteger(call, 'outputBits', given.outputBits, [1, 8 * size]);
  const needed = bytesFor(bits);
  const { outputLength = needed } = given;
  if (readInteger(call, 'outputLength', outputLength, [1, size]) !== needed) {
    const rule = `${needed} for outputBits of ${bits}, or left out`;
    throw new RangeError(`${call}: outputLength must be ${rule}, got ${outputLength}`);
  }
  return { ...given, outputLength };
}

function hashBits(spec: HashSpec, config: Config, input: Uint8Array, inputBits: unknown): Bytes {
  if (inputBits === undefined) return digestOf(spec, config, input);
  const bits = readInteger(spec.name, 'inputBits', inputBits, [0, Number.MAX_SAFE_INTEGER]);
  if (bytesFor(bits) !== input.length) {
    const most = 8 * input.length;
    const rule = most > 0 ? `${most - 7} to ${most}` : 0;
    throw new RangeError(`${spec.name}: inputBits must be ${rule} for this input, got ${bits}`);
  }
  // The padding begins inside a partial byte, so that byte must wait for the end.
  const partial = { ...spec, constants: [bits % 8], holdBack: 1 };
  return digestOf(bits % 8 > 0 ? partial : spec, config, input);
}

function lsh(name: string, size: number, kernel: HashKernel): Lsh {
  let defaults: Config | undefined;

  function hashInOneCall(spec: HashSpec, input: unknown, options: unknown): Bytes {
    defaults ??= toConfig(name, spec, {});
    const given =
      options === undefined
        ? undefined
        : readOptions(name, options, [...optionNames(spec), 'inputBits']);
    const config = given ? toConfig(name, spec, given) : defaults;
    return withBytes(name, 'input', input, (bytes) =>
      hashBits(spec, config, bytes, given?.inputBits),
    );
  }

  return defineHash<LshOptions>({
    name,
    kernel,
    options: [OUTPUT_BITS],
    convertOptions: (call, given) => withOutputLength(call, given, size),
    hashOnce: hashInOneCall,
    outputLength: size,
    outputLengths: [1, size],
    blockLength: 4 * size,
    stateLength: 2 * size,
  });
}

/** LSH-256-n, of the Korean standard KS X 3262, with 1 to 32 bytes of output; 32 by default. The length is hashed in. */
export const lsh256 = /* @__PURE__ */ lsh('lsh256', 32, kernel256);
/** LSH-512-n, of the Korean standard KS X 3262, with 1 to 64 bytes of output; 64 by default. The length is hashed in. */
export const lsh512 = /* @__PURE__ */ lsh('lsh512', 64, kernel512);
