// Keyboards differ in how they write an accent, so a password's text is normalised.
import { nextTurn } from '#platform';

/** Only short text is normalised at a login, so that no attempt can hold up the thread. */
export const isShortText = (text: string) => /^.{0,256}$/su.test(text);

/** A password as it is hashed for storing. Bytes and long text are exact. */
export const inStoredForm = (password: unknown) =>
  typeof password === 'string' && isShortText(password) ? password.normalize('NFC') : password;

/** Normalising sorts each run of combining marks, which takes minutes for a million of them. */
const MAX_UNCHECKED_LENGTH = 1024;
/** Unicode's Stream-Safe Text Format allows 30 in a row, which is more than any language needs. */
const TOO_MANY_MARKS = /[\p{M}\uff9e\uff9f]{31}/u;
/** About a millisecond of work. A slice ends after its last run of marks, or shows that the run is too long. */
const SLICE = /.{1,4096}[\p{M}\uff9e\uff9f]{0,31}/gsu;

/**
 * For schemes that normalise text of any length. Other code runs between the slices of a long text.
 * Gives `undefined` for long text that has more than 30 combining marks in a row.
 */
export async function normalizeInSlices(
  text: string,
  form: 'NFC' | 'NFKC',
): Promise<string | undefined> {
  if (text.length <= MAX_UNCHECKED_LENGTH) return text.normalize(form);
  let [finished, lastCharacter] = ['', ''];
  for (const [slice] of text.matchAll(SLICE)) {
    if (TOO_MANY_MARKS.test(slice)) return undefined;
    // A slice's first letter may compose with the character before it, as in Hangul.
    const normalized = (lastCharacter + slice).normalize(form);
    lastCharacter = [...normalized.slice(-2)].pop() as string;
    finished += normalized.slice(0, -lastCharacter.length);
    await nextTurn();
  }
  return finished + lastCharacter;
}
