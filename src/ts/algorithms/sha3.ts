// The plain Keccak sponges. Their constants are the rate, the rounds and the suffix.
import kernel from '#hash-kernel/sha3';
import { ANY_OUTPUT_LENGTH, type HashFacts } from '../hash-driver/facts.js';
import { integerOption } from '../hash-driver/number-options.js';
import { defineHash, defineXof } from '../hashers/define-hash.js';
import type { Hash, LengthOptions, Xof } from '../hashers/types.js';

/** Options of `turboshake128` and `turboshake256`. */
export interface TurboShakeOptions extends LengthOptions {
  /** The domain separation byte, from 0x01 to 0x7f. Default: 0x1f. */
  domain?: number | undefined;
}

function sponge(
  name: string,
  rate: number,
  rounds: number,
  suffix: number,
  outputLength: number,
): HashFacts {
  return {
    name,
    kernel,
    constants: [rate, rounds, suffix],
    blockLength: rate,
    stateLength: 200,
    outputLength,
  };
}

function sha3(name: string, outputLength: number, suffix = 0x06): Hash {
  return defineHash(sponge(name, 200 - 2 * outputLength, 24, suffix, outputLength));
}

function shake(name: string, rate: number): Xof {
  return defineXof({
    ...sponge(name, rate, 24, 0x1f, 200 - rate),
    outputLengths: ANY_OUTPUT_LENGTH,
  });
}

function turboShake(name: string, rate: number): Xof<TurboShakeOptions> {
  return defineXof({
    ...sponge(name, rate, 12, 0, 200 - rate),
    options: [integerOption('domain', [0x01, 0x7f], 0x1f)],
    outputLengths: ANY_OUTPUT_LENGTH,
  });
}

/** SHA3-224 (FIPS 202). */
export const sha3_224 = /* @__PURE__ */ sha3('sha3_224', 28);
/** SHA3-256 (FIPS 202). Ethereum's hash is not this one but `keccak256`. */
export const sha3_256 = /* @__PURE__ */ sha3('sha3_256', 32);
/** SHA3-384 (FIPS 202). */
export const sha3_384 = /* @__PURE__ */ sha3('sha3_384', 48);
/** SHA3-512 (FIPS 202). */
export const sha3_512 = /* @__PURE__ */ sha3('sha3_512', 64);
/** Keccak-224: SHA3-224 with the padding from before the standard. */
export const keccak224 = /* @__PURE__ */ sha3('keccak224', 28, 0x01);
/** Keccak-256 as Ethereum uses it: SHA3-256 with the padding from before the standard. */
export const keccak256 = /* @__PURE__ */ sha3('keccak256', 32, 0x01);
/** Keccak-384: SHA3-384 with the padding from before the standard. */
export const keccak384 = /* @__PURE__ */ sha3('keccak384', 48, 0x01);
/** Keccak-512: SHA3-512 with the padding from before the standard. */
export const keccak512 = /* @__PURE__ */ sha3('keccak512', 64, 0x01);

/** SHAKE128 (FIPS 202), with output of any length; 32 bytes by default. */
export const shake128 = /* @__PURE__ */ shake('shake128', 168);
/** SHAKE256 (FIPS 202), with output of any length; 64 bytes by default. */
export const shake256 = /* @__PURE__ */ shake('shake256', 136);

/** TurboSHAKE128 (RFC 9861): SHAKE128 with half the rounds. 32 bytes by default. */
export const turboshake128 = /* @__PURE__ */ turboShake('turboshake128', 168);
/** TurboSHAKE256 (RFC 9861): SHAKE256 with half the rounds. 64 bytes by default. */
export const turboshake256 = /* @__PURE__ */ turboShake('turboshake256', 136);
