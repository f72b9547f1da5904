// The password that someone typed at a login, and the other bytes that it may have been hashed as.
import { type Bytes, copyInput, wipe } from '../common/bytes.js';
import { encodeText } from '../common/text.js';
import type { Limits } from '../kdf-driver/limits.js';
import { PASSWORD_LENGTHS } from './argon2-passwords.js';
import { maxPasswordLengthOf, type OlderRow } from './rows/older-row.js';
import type { Row } from './rows/read-row.js';
import { isShortText } from './unicode.js';

/** Bytes that a row may have been made of. */
export interface Candidate {
  readonly password: Uint8Array;
  /** `password` as text, if the attempt is text and these bytes are no variant. */
  readonly text?: string | undefined;
  /** The older scheme that hashes the password first. */
  readonly older?: OlderRow;
  /** Whether the older format made these bytes of the attempt. */
  readonly isVariant?: boolean;
}

/** NFC comes first, since new rows have it. Rows of other software are as typed, or in NFKC. */
function formsOf(text: string, triesNfkc: boolean): string[] {
  if (!isShortText(text)) return [text];
  const forms = new Set([text.normalize('NFC'), text]);
  // Long text is exact. If a short form matched its row, a rehash of that form would lock it out.
  const decomposed = text.normalize('NFD');
  if (isShortText(decomposed)) forms.add(decomposed);
  if (triesNfkc) forms.add(text.normalize('NFKC'));
  return [...forms];
}

/** Owns every copy of the password that a login makes, until `wipe`. */
export class Attempt {
  readonly typed: Bytes;
  readonly #forms: readonly Candidate[];
  readonly #copies: Uint8Array[];

  /** NFKC loses the difference between `x²` and `x2`, so it is for callers who store the form that matched. */
  constructor(call: string, password: unknown, { triesNfkc }: { readonly triesNfkc: boolean }) {
    this.typed = copyInput(call, 'password', password, PASSWORD_LENGTHS);
    const texts = typeof password === 'string' ? formsOf(password, triesNfkc) : [undefined];
    this.#forms = texts.map((text) => ({
      text,
      password: text === undefined || text === password ? this.typed : encodeText(text),
    }));
    this.#copies = this.#forms.map((form) => form.password);
  }

  /** Empty if the attempt is too long for the row's scheme. */
  candidatesFor(row: Row, limits: Limits): readonly Candidate[] {
    if (row.older.length === 0) return this.#forms;
    return row.older.flatMap((older) => {
      const variants = this.#forms.flatMap(
        ({ password }) => older.record.variants?.(password) ?? [],
      );
      this.#copies.push(...variants);
      const maxLength = maxPasswordLengthOf(older, limits);
      return [...this.#forms, ...variants.map((password) => ({ password, isVariant: true }))]
        .filter(({ password }) => password.length <= maxLength)
        .map((candidate) => ({ ...candidate, older }));
    });
  }

  wipe(): void {
    wipe(...this.#copies);
  }
}
