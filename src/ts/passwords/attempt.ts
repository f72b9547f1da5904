// The password that someone typed at a login, and the other bytes that it may have been hashed as.
import { type Bytes, copyInput, wipe } from '../common/bytes.js';
import { encodeText, normalizeText } from '../common/text.js';
import { PASSWORD_LENGTHS } from './argon2-passwords.js';
import type { PasswordRecord } from './format.js';

/** Keyboards differ in the first two, and some systems hashed the third. */
const UNICODE_FORMS = ['NFC', 'NFD', 'NFKC'] as const;

function otherFormsOf(text: string): Uint8Array[] {
  const forms = new Set(UNICODE_FORMS.map((form) => normalizeText(text, form)));
  forms.delete(text);
  return [...forms].map(encodeText);
}

/** Owns every copy of the password that a login makes, until `wipe`. */
export class Attempt {
  readonly typed: Bytes;
  readonly isText: boolean;
  /** As it was typed, and then its other Unicode forms. A password given as bytes has no others. */
  readonly forms: readonly Uint8Array[];
  readonly #copies: Uint8Array[];

  constructor(call: string, password: unknown) {
    this.typed = copyInput(call, 'password', password, PASSWORD_LENGTHS);
    this.isText = typeof password === 'string';
    this.#copies = [this.typed, ...(typeof password === 'string' ? otherFormsOf(password) : [])];
    this.forms = this.#copies.filter(({ length }) => length <= PASSWORD_LENGTHS[1]);
  }

  /** Every password that the writer of this row may have hashed for the attempt. */
  candidatesFor(record: PasswordRecord): Uint8Array[] {
    const variants = this.forms.flatMap((form) => record.variants?.(form) ?? []);
    this.#copies.push(...variants);
    const { maxPasswordLength = Infinity } = record;
    return [...this.forms, ...variants].filter(({ length }) => length <= maxPasswordLength);
  }

  wipe(): void {
    wipe(...this.#copies);
  }
}
