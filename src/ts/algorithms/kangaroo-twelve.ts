// KangarooTwelve and its relatives. Their constants are the rate, the rounds, and 1 for HopMAC.
import kernel from '#hash-kernel/kangaroo-twelve';
import { ANY_OUTPUT_LENGTH } from '../hash-driver/facts.js';
import { defineXof } from '../hashers/define-hash.js';
import type { CustomizationOptions, MacOptions, Xof } from '../hashers/types.js';

function kangaroo<Options = CustomizationOptions>(
  name: string,
  rate: number,
  rounds: number,
  isMac = false,
): Xof<Options> {
  const key = isMac ? [{ name: 'key', isRequired: true, atEnd: true }] : [];
  return defineXof({
    name,
    kernel,
    constants: [rate, rounds, +isMac],
    options: [{ name: 'customization', atEnd: true }, ...key],
    outputLength: 200 - rate,
    outputLengths: ANY_OUTPUT_LENGTH,
    blockLength: rate,
    stateLength: 200,
    stride: 16_384,
    isTree: () => true,
  });
}

/**
 * KT128, the original KangarooTwelve (RFC 9861), with output of any length; 32 bytes by default.
 * `hashFile` and `hashStream` spread large input over threads.
 */
export const kt128 = /* @__PURE__ */ kangaroo('kt128', 168, 12);
/** KT256 (RFC 9861): KangarooTwelve at the 256-bit security level. 64 bytes by default. */
export const kt256 = /* @__PURE__ */ kangaroo('kt256', 136, 12);

/** HopMAC128 (RFC 9861), a MAC made of KT128. 32 bytes by default. */
export const hopmac128 = /* @__PURE__ */ kangaroo<MacOptions>('hopmac128', 168, 12, true);
/** HopMAC256 (RFC 9861), a MAC made of KT256. 64 bytes by default. */
export const hopmac256 = /* @__PURE__ */ kangaroo<MacOptions>('hopmac256', 136, 12, true);

/**
 * MarsupilamiFourteen: KT256 with 14 rounds, and so another function. It is in no standard, and its
 * designers publish no test vectors that we could find. We know of no attack on it, and no address
 * depends on the input. Use `kt256`. 64 bytes by default.
 */
export const m14 = /* @__PURE__ */ kangaroo('m14', 136, 14);
