// Keeps the locked note in localStorage. Where the browser forbids that, it lasts as long as the page.

const KEY = 'hashlanes-note';

/** The note, where storage is blocked. */
let kept = null;

/** Where storage is blocked, even reading `localStorage` throws. */
function openStorage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

const storage = openStorage();

export const isStorageBlocked = storage === undefined;

/** The locked note as it is now, whichever tab wrote it, or null. */
export const storedNote = () => (storage ? storage.getItem(KEY) : kept);

/** Replaces the locked note, or removes it for null. After an error, the old one is still there. */
export function storeNote(json) {
  try {
    if (json) storage?.setItem(KEY, json);
    else storage?.removeItem(KEY);
  } catch (cause) {
    const why =
      cause.name === 'QuotaExceededError'
        ? "The note is too large for this browser's storage. Shorten it, and lock it again."
        : 'This browser refused to store the note.';
    throw new Error(`${why} Nothing was changed.`, { cause });
  }
  kept = json;
}
