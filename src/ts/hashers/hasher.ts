import {
  isCollection,
  isFromStreamLoop,
  refuseExtra,
  unlessFromLoop,
} from '../common/arguments.js';
import { encodeBase64, encodeBase64Url } from '../common/base64.js';
import { type Bytes, type Input, type Message, messageFrom, wipe } from '../common/bytes.js';
import { HashlanesError, wrongType } from '../common/errors.js';
import { encodeHex } from '../common/hex.js';
import type { HashState } from './state.js';
import type { DigestEncoding } from './types.js';

const ENCODERS = { hex: encodeHex, base64: encodeBase64, base64url: encodeBase64Url };

/** A hasher's refusal while its state changes, since a call that is stopped or fails may leave it half changed. */
const CUT_SHORT = 'cannot follow a call that failed or was cut short';

/** Node's `update` takes an encoding. One passes here where it would change nothing. */
function checkAfterInput(call: string, input: unknown, extra: unknown, more: unknown): void {
  if (isCollection(more) || isFromStreamLoop(extra)) return;
  if (typeof extra !== 'string') refuseExtra(call, extra);
  else if (typeof input === 'string' && !/^utf-?8$/i.test(extra))
    throw new TypeError(
      `${call}: text is taken as UTF-8; decode any other encoding, as with fromHex`,
    );
}

/** What a hasher drives: the state of a hash, or of HMAC. */
export interface HasherState {
  readonly name: string;
  readonly isSqueezing: boolean;
  readonly bytesHashed: number | undefined;
  /** For HMAC: the state that takes the message. */
  readonly inner?: HashState;
  update(message: Message): void;
  /** Also wipes the state. */
  digest(): Bytes;
  clone(): this;
  save(): Bytes;
  wipe(): void;
}

/** The `Hasher` of the public types. It checks the arguments and the order of the calls. */
export class CheckedHasher<State extends HasherState = HasherState> {
  // Truly private, so that logging a hasher shows no key.
  readonly #state: State;
  /** Why the hasher cannot be used, as the end of a sentence about a method. */
  #refusal: string | undefined;

  constructor(state: State) {
    this.#state = state;
  }

  /** Hands the state to an async call, until that gives it back or finishes it with a `refusal`. */
  static lend(hasher: CheckedHasher, call: string) {
    const state = hasher.#absorbing(call);
    const giveBack = (refusal?: string) => {
      hasher.#refusal = refusal;
    };
    giveBack(`must wait for ${call}()`);
    return { state, giveBack };
  }

  static wipe(hasher: CheckedHasher): void {
    hasher.#state.wipe();
  }

  get bytesHashed(): number {
    const { name, bytesHashed } = this.#state;
    if (bytesHashed !== undefined) return bytesHashed;
    throw new HashlanesError(
      'INVALID_STATE',
      `${name}: its saved state, of version 1, does not tell bytesHashed`,
    );
  }

  update(input: Input, extra?: unknown, more?: unknown): this {
    const state = this.#absorbing('update');
    if (extra !== undefined) checkAfterInput(`${state.name}.update`, input, extra, more);
    const message = messageFrom(state.name, 'input', input);
    this.#refusal = CUT_SHORT;
    state.update(message);
    this.#refusal = undefined;
    return this;
  }

  digest(): Bytes;
  digest(encoding: DigestEncoding): string;
  digest(encoding?: DigestEncoding, extra?: unknown): Bytes | string {
    const state = this.#absorbing('digest');
    if (encoding !== undefined && !Object.hasOwn(ENCODERS, encoding)) {
      throw wrongType(
        `${state.name}.digest`,
        'encoding',
        "'hex', 'base64', 'base64url' or left out",
        encoding,
      );
    }
    refuseExtra(state.name, extra);
    const output = this.changing(() => state.digest(), 'cannot follow digest()');
    if (!encoding) return output;
    const text = ENCODERS[encoding](output);
    wipe(output);
    return text;
  }

  clone(extra?: unknown): this {
    refuseExtra(`${this.#state.name}.clone`, unlessFromLoop(extra));
    const Same = this.constructor as new (state: State) => this;
    return new Same(this.unfinished('clone').clone());
  }

  save(extra?: unknown): Bytes {
    refuseExtra(`${this.#state.name}.save`, unlessFromLoop(extra));
    const state = this.unfinished('save');
    return this.changing(() => state.save());
  }

  /** Memory for an output is refused before the state changes, so the hasher can go on after that. */
  protected changing<Result>(change: () => Result, refusalAfter?: string): Result {
    this.#refusal = CUT_SHORT;
    try {
      const result = change();
      this.#refusal = refusalAfter;
      return result;
    } catch (error) {
      if (error instanceof HashlanesError) this.#refusal = undefined;
      throw error;
    }
  }

  protected unfinished(method: string): State {
    if (this.#refusal) throw this.#invalid(method, this.#refusal);
    return this.#state;
  }

  #absorbing(method: string): State {
    const state = this.unfinished(method);
    if (state.isSqueezing) throw this.#invalid(method, 'cannot follow squeeze()');
    return state;
  }

  #invalid(method: string, why: string): HashlanesError {
    return new HashlanesError('INVALID_STATE', `${this.#state.name}: ${method}() ${why}`);
  }
}
