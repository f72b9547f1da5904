// The facts that describe a hash to the generic layer. src/c/hash.h is their other side.
import type { Range } from '../common/bytes.js';
import type { Kernel } from '../wasm/compile.js';
import type { Session } from './session.js';

export interface BytesOption {
  readonly name: string;
  /** Default: any length. */
  readonly lengths?: Range;
  /** Otherwise it is empty when left out. */
  readonly isRequired?: boolean;
  /** It is hashed after the message, so a hasher keeps a copy until then. It has no `lengths`. */
  readonly atEnd?: boolean;
  readonly read?: undefined;
}

export interface NumberOption {
  readonly name: string;
  /** Checks what the caller gave, or left out. */
  read(call: string, value: unknown): number;
  /** Whether `read` could have given this whole number. */
  isPossible(number: number): boolean;
  readonly atEnd?: undefined;
}

export type Option = BytesOption | NumberOption;

/** The checked options of a hash, one for each `Option`. */
export type Values = readonly (number | Uint8Array)[];

export interface HashFacts {
  /** The name of the export, which is also written into saved state. */
  readonly name: string;
  readonly kernel: Kernel;
  /** Readies a new instance of the kernel. */
  readonly prepare?: (session: Session) => void;
  /** Tell the kernel which of its algorithms to run. */
  readonly constants?: readonly number[];
  /** In the order in which the kernel expects them. */
  readonly options?: readonly Option[];

  readonly outputLength: number;
  /** What the `outputLength` option may be. Without it, there is no such option. */
  readonly outputLengths?: Range;
  /** The output does not depend on its length, so it can be read on and on. */
  readonly isExtendable?: boolean;

  readonly blockLength: number;
  readonly stateLength: number | ((values: Values) => number);
  /** The kernel takes input in multiples of this. Default: a block. */
  readonly stride?: number;
  /** A stride goes to the kernel only once this many more bytes have arrived. Default: 0. */
  readonly holdBack?: number;
  /** The kernel has `hash_leaves` and `hash_join`, so that threads can share the strides. */
  readonly isTree?: boolean;
}

/** The most that one call returns, and the longest option. */
export const MAX_LENGTH = 0x4000_0000;

export const ANY_OUTPUT_LENGTH: Range = [1, MAX_LENGTH];

/** The facts with their defaults filled in. All specs have one shape, which keeps V8 fast on them. */
export type HashSpec = Required<Omit<HashFacts, 'outputLengths' | 'prepare'>> & {
  readonly [Name in 'outputLengths' | 'prepare']: HashFacts[Name] | undefined;
};

export function toSpec({
  name,
  kernel,
  prepare,
  outputLength,
  outputLengths,
  blockLength,
  stateLength,
  constants = [],
  options = [],
  isExtendable = false,
  stride = blockLength,
  holdBack = 0,
  isTree = false,
}: HashFacts): HashSpec {
  return {
    name,
    kernel,
    prepare,
    outputLength,
    outputLengths,
    blockLength,
    stateLength,
    constants,
    options,
    isExtendable,
    stride,
    holdBack,
    isTree,
  };
}

/** A hasher keeps fewer bytes than this outside the kernel. */
export function pendingLimitOf(spec: HashSpec): number {
  return spec.stride + spec.holdBack;
}
