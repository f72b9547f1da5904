// The functions of NIST SP 800-185. Their constants are the rate, the rounds, and 1 for KMAC.
import cshakeKernel from '#hash-kernel/cshake';
import parallelKernel from '#hash-kernel/parallelhash';
import type { Input } from '../common/bytes.js';
import { defineHash } from '../hashes/define.js';
import { integerOption } from '../hashes/number-options.js';
import { ANY_OUTPUT_LENGTH } from '../hashes/spec.js';
import type { Hash, Xof } from '../hashes/types.js';
import type { CustomizationOptions, MacOptions } from './options.js';

/** Options of `cshake128` and `cshake256`. */
export interface CshakeOptions extends CustomizationOptions {
  /** Reserved for functions that NIST defines. Default: empty. */
  functionName?: Input | undefined;
}

/** Options of `parallelhash128` and `parallelhash256`. */
export interface ParallelHashOptions extends CustomizationOptions {
  /** The length of a leaf in bytes, which changes the result. The standard has no default; ours is 8,192. */
  blockSize?: number | undefined;
}

function common(name: string, rate: number) {
  return { name, blockLength: rate, outputLength: 200 - rate, outputLengths: ANY_OUTPUT_LENGTH };
}

function cshake(name: string, rate: number): Xof<CshakeOptions> {
  return defineHash({
    ...common(name, rate),
    kernel: cshakeKernel,
    constants: [rate, 24, 0],
    options: [{ name: 'customization' }, { name: 'functionName' }],
    stateLength: 208,
    isExtendable: true,
  });
}

function kmac(name: string, rate: number): Hash<MacOptions> {
  return defineHash({
    ...common(name, rate),
    kernel: cshakeKernel,
    constants: [rate, 24, 1],
    options: [{ name: 'customization' }, { name: 'key', isRequired: true }],
    stateLength: 208,
  });
}

function parallelHash(name: string, rate: number): Hash<ParallelHashOptions> {
  return defineHash({
    ...common(name, rate),
    kernel: parallelKernel,
    constants: [rate, 24],
    options: [integerOption('blockSize', [1, 0xffff_ffff], 8192), { name: 'customization' }],
    stateLength: 400,
    stride: 16_384,
  });
}

/** cSHAKE128 (NIST SP 800-185): SHAKE128 with a customization. 32 bytes by default. */
export const cshake128 = /* @__PURE__ */ cshake('cshake128', 168);
/** cSHAKE256 (NIST SP 800-185): SHAKE256 with a customization. 64 bytes by default. */
export const cshake256 = /* @__PURE__ */ cshake('cshake256', 136);

/** KMAC128 (NIST SP 800-185). The length, 32 bytes by default, is hashed in: this is not KMACXOF. */
export const kmac128 = /* @__PURE__ */ kmac('kmac128', 168);
/** KMAC256 (NIST SP 800-185). The length, 64 bytes by default, is hashed in: this is not KMACXOF. */
export const kmac256 = /* @__PURE__ */ kmac('kmac256', 136);

/** ParallelHash128 (NIST SP 800-185). The length, 32 bytes by default, is hashed in. */
export const parallelhash128 = /* @__PURE__ */ parallelHash('parallelhash128', 168);
/** ParallelHash256 (NIST SP 800-185). The length, 64 bytes by default, is hashed in. */
export const parallelhash256 = /* @__PURE__ */ parallelHash('parallelhash256', 136);
