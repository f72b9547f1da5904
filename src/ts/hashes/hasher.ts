import { toBase64 } from '../common/base64.js';
import { type Bytes, type Input, wipe, withBytes } from '../common/bytes.js';
import { HashlanesError, wrongType } from '../common/errors.js';
import { toHex } from '../common/hex.js';
import { readInteger } from '../common/options.js';
import { MAX_LENGTH } from './spec.js';

/** What a hasher drives: the state of a hash, or of HMAC. */
export interface Engine {
  readonly name: string;
  readonly isSqueezing: boolean;
  update(input: Uint8Array): void;
  /** Also wipes the state. */
  digest(): Bytes;
  clone(): this;
  save(): Bytes;
}

/** The `Hasher` of the public types. It checks the arguments and the order of the calls. */
export class CheckedHasher<State extends Engine = Engine> {
  // Truly private, so that logging a hasher shows no key.
  readonly #state: State;
  #isFinished = false;

  constructor(state: State) {
    this.#state = state;
  }

  update(input: Input): this {
    const state = this.absorbing('update');
    withBytes(state.name, 'input', input, (bytes) => state.update(bytes));
    return this;
  }

  digest(): Bytes;
  digest(encoding: 'hex' | 'base64'): string;
  digest(encoding?: unknown): Bytes | string {
    const state = this.absorbing('digest');
    if (encoding !== undefined && encoding !== 'hex' && encoding !== 'base64') {
      throw wrongType(`${state.name}.digest`, 'encoding', "'hex', 'base64' or left out", encoding);
    }
    const output = state.digest();
    this.#isFinished = true;
    if (!encoding) return output;
    const text = encoding === 'hex' ? toHex(output) : toBase64(output);
    wipe(output);
    return text;
  }

  clone(): this {
    const Same = this.constructor as new (state: State) => this;
    return new Same(this.unfinished('clone').clone());
  }

  save(): Bytes {
    return this.unfinished('save').save();
  }

  protected unfinished(method: string): State {
    if (this.#isFinished) throw this.tooLate(method, 'digest');
    return this.#state;
  }

  private absorbing(method: string): State {
    const state = this.unfinished(method);
    if (state.isSqueezing) throw this.tooLate(method, 'squeeze');
    return state;
  }

  private tooLate(method: string, earlier: string): HashlanesError {
    return new HashlanesError(
      'INVALID_STATE',
      `${this.#state.name}: ${method}() cannot follow ${earlier}()`,
    );
  }
}

export class CheckedXofHasher extends CheckedHasher<Engine & { squeeze(length: number): Bytes }> {
  squeeze(length: number): Bytes {
    const state = this.unfinished('squeeze');
    return state.squeeze(readInteger(`${state.name}.squeeze`, 'length', length, [0, MAX_LENGTH]));
  }
}
