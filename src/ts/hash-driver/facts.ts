// The facts that describe a hash to the generic layer. src/c/hash.h is their other side.
import type { Bytes, Range } from '../common/bytes.js';
import type { HashLayout, Kernel } from '../wasm/kernel.js';

export type HashKernel = Kernel<HashLayout>;

interface BytesOption {
  readonly name: string;
  /** Default: any length. */
  readonly lengths?: Range;
  /** An option that is not required is empty when left out. */
  readonly isRequired?: boolean;
  /** The option is hashed after the message, so a hasher keeps a copy. Such options have no `lengths`. */
  readonly atEnd?: boolean;
  readonly read?: undefined;
  readonly sinceVersion?: undefined;
}

export interface NumberOption {
  readonly name: string;
  /** Checks what the caller gave, or left out. */
  read(call: string, value: unknown): number;
  /** Whether `read` could have given this whole number. */
  isPossible(number: number, outputLength: number): boolean;
  /** The version of saved state that first holds it. Such options come last, and are 0 by default. */
  readonly sinceVersion?: 2;
  readonly atEnd?: undefined;
}

export type Option = BytesOption | NumberOption;

/** The checked options of a hash, one for each `Option`. */
export type Values = readonly (number | Uint8Array)[];

/** A hash's options once they are checked. Byte strings are private copies. */
export interface Config {
  readonly outputLength: number;
  readonly stateLength: number;
  readonly values: Values;
}

/** Options as the caller gave them, by names that are known to be right. */
export type GivenOptions = Partial<Record<string, unknown>>;

/** A kernel's exports, its whole memory, and addresses in that. */
export interface Loan<Exports> {
  readonly kernel: Exports;
  readonly bytes: Uint8Array;
  readonly state: number;
  readonly config: number;
  readonly window: number;
}

export interface HashFacts {
  /** The name of the export, which is also written into saved state. */
  readonly name: string;
  readonly kernel: HashKernel;
  /** For a kernel with `hash_prepare`: the data from which each new instance derives its tables. */
  readonly table?: () => Uint8Array;
  /** Tell the kernel which of its algorithms to run. */
  readonly constants?: readonly number[];
  /** In the order in which the kernel expects them. */
  readonly options?: readonly Option[];
  /** Runs before the options are read: to check them against each other, or to convert one. */
  readonly convertOptions?: (call: string, given: GivenOptions) => GivenOptions;
  /** Takes the place of the usual one call, for a hash with another kind of input. */
  readonly hashOnce?: (spec: HashSpec, input: unknown, options: unknown) => Bytes;
  /** Web Crypto's name, if the platform's own version is the faster. Such a hash has no options. */
  readonly platformName?: string;
  /** A checksum finds accidents only, so HMAC and key derivation refuse it. */
  readonly isChecksum?: boolean;

  readonly outputLength: number;
  /** What the `outputLength` option may be. Without it, there is no such option. */
  readonly outputLengths?: Range;
  /** The output does not depend on its length, so it can be read on and on. `defineXof` sets it. */
  readonly isExtendable?: boolean;

  readonly blockLength: number;
  readonly stateLength: number | ((values: Values) => number);
  /** The kernel takes input in multiples of this. Default: a block. */
  readonly stride?: number;
  /** A stride goes to the kernel only once this many more bytes have arrived. Default: 0. */
  readonly holdBack?: number;
  /** For a hash of a tuple: the bytes that go before each `update`, given its length. */
  readonly frame?: (length: number) => Uint8Array;
  /** The kernel is fed more than the message: a prefix from `hash_init`, or frames. */
  readonly addsBytes?: boolean;
  /** Whether, with these options, `hash_leaves` and `hash_join` let threads share the input. */
  readonly isTree?: (values: Values) => boolean;
}

/** The most that one call returns, and the longest option. */
export const MAX_LENGTH = 0x4000_0000;

export const ANY_OUTPUT_LENGTH: Range = [1, MAX_LENGTH];

type RareFact =
  'platformName' | 'table' | 'convertOptions' | 'hashOnce' | 'outputLengths' | 'frame' | 'isTree';

/** The facts with their defaults filled in. */
export type HashSpec = Required<Omit<HashFacts, RareFact>> & {
  readonly [Name in RareFact]: HashFacts[Name] | undefined;
};

/** Names every fact, so that all specs have one shape, which keeps V8 fast on them. */
export function toSpec(facts: HashFacts): HashSpec {
  const { name, kernel, outputLength, blockLength, stateLength } = facts;
  const defaults: HashSpec = {
    name,
    kernel,
    outputLength,
    blockLength,
    stateLength,
    table: undefined,
    constants: [],
    options: [],
    convertOptions: undefined,
    hashOnce: undefined,
    platformName: undefined,
    isChecksum: false,
    outputLengths: undefined,
    isExtendable: false,
    stride: blockLength,
    holdBack: 0,
    frame: undefined,
    addsBytes: false,
    isTree: undefined,
  };
  return Object.assign(defaults, facts);
}

/** The kernel leaves fewer bytes than this pending. */
export function pendingLimitOf(spec: HashSpec): number {
  return spec.stride + spec.holdBack;
}
