// The card that locks a note. It asks before anything that would lose or weaken the stored one.
import { warmUp } from 'hashlanes';
import { areSame, describe, fitToDevice, guessCost, MODEST_MEMORY_KIB } from './costs.js';
import { choose, chosenCosts, showStored, toChoice } from './costs-menu.js';
import { showMessage } from './elements.js';
import { duration, memory } from './format.js';
import { costsOf, lock, unlock } from './locked-note.js';
import { isStorageBlocked, storedNote, storeNote } from './note-store.js';
import { Panel } from './panel.js';

if (!crypto.subtle) throw new Error('browsers offer AES-GCM only over HTTPS, or on localhost.');

const panel = new Panel('note');
const [text, password, repeat] = ['text', 'password', 'repeat'].map((name) => panel.field(name));

/** The stored note that the card shows, or null. Another tab may have replaced it since. */
let shown;
/** `{ text, password }` from unlocking the stored note, which stays stored until the next replaces it. */
let opened;
/** The benchmark's choice, until the note is unlocked. */
let proposed;

const isLocked = () => Boolean(shown) && !opened;
const hasOtherTabWritten = () => storedNote() !== shown;
const otherTabNews = () => `Another tab has ${storedNote() ? 'changed' : 'discarded'} the note.`;
const storedCosts = () => costsOf(storedNote());
const hasNewText = () => text.value !== (opened?.text ?? '');
const nextCosts = () => proposed?.costs ?? chosenCosts();

function hasCosts(costs) {
  const stored = storedCosts();
  return stored !== undefined && areSame(stored, costs);
}

/** Whether costs are chosen that the stored note gets only when it is locked again. */
const hasNewCosts = () => storedCosts() !== undefined && !hasCosts(nextCosts());

/** Shows the stored note: locked, or as it was opened. */
function show(unlocked) {
  shown = storedNote();
  text.value = unlocked?.text ?? '';
  // The field changes line ends, so edits are told by what it holds.
  opened = unlocked && { ...unlocked, text: text.value };
  password.value = repeat.value = '';
  const locked = isLocked();
  text.disabled = panel.field('costs').disabled = panel.field('calibrate').disabled = locked;
  text.placeholder = locked ? 'Locked. Enter its password to read it.' : 'Write something to keep.';
  repeat.parentElement.hidden = Boolean(shown);
  panel.field('toggle').textContent = locked ? 'Unlock' : 'Lock';
  panel.field('discard').hidden = panel.find('details').hidden = !locked;
  panel.find('pre').textContent = shown;
  showStored(storedCosts());
  if (proposed) propose(proposed);
  showEdits();
}

/** Shows how the card differs from what is stored. The document gets a `notechange` event. */
function showEdits() {
  panel.find('.unsaved').hidden = !hasNewText();
  panel.find('.new-costs').hidden = isLocked() || !hasNewCosts();
  showMessage(panel.find('.chosen-costs'), describe(chosenCosts()));
  const conflict = `${otherTabNews()} Your text is kept here, but is not saved.`;
  showMessage(panel.find('.conflict'), hasOtherTabWritten() && hasNewText() ? conflict : '', 'bad');
  document.dispatchEvent(new Event('notechange'));
}

/** Shows what another tab has stored, and tells whether it did. Text that is not saved stays, with a warning. */
function followOtherTab() {
  showEdits();
  if (!hasOtherTabWritten() || hasNewText()) return false;
  const typed = password.value;
  show();
  password.value = typed;
  panel.say(otherTabNews());
  return true;
}

function refuse(message, field) {
  field.focus();
  field.select(); // So that typing replaces it.
  panel.say(message, 'bad');
  return false;
}

/** A typo would lose the note, so a password must have opened it, or be typed twice. */
function isPasswordSure() {
  const isTyped = (other) => other?.normalize('NFC') === password.value.normalize('NFC');
  if (repeat.value) return isTyped(repeat.value) || refuse('The two passwords differ.', repeat);
  if (isTyped(opened?.password)) return true;
  repeat.parentElement.hidden = false;
  const message = opened
    ? 'That is not the password that opened the note. Correct it, or repeat it to change the password.'
    : 'Repeat the password, since a typo would lose the note.';
  return refuse(message, repeat);
}

/** Asks about all that locking would lose or weaken. */
function mayLock() {
  const isEmpty = text.value.trim() === '';
  if (isEmpty && !opened) return refuse('Write something to lock first.', text);
  if (!isPasswordSure()) return false;
  const [before, after] = [storedCosts(), chosenCosts()];
  const overwriting = storedNote()
    ? 'Overwriting it loses its text, and any new password: it will open only with the one typed here.'
    : 'Locking stores it again, under the password typed here.';
  const warnings = [
    hasOtherTabWritten() && `${otherTabNews()} ${overwriting}`,
    isEmpty && 'The note is empty, and would replace the stored one for good.',
    before &&
      guessCost(after) < guessCost(before) &&
      `The stored note is locked with ${describe(before)}. With ${describe(after)}, its password is cheaper to guess.`,
  ].filter(Boolean);
  const isAgreed = warnings.length === 0 || confirm([...warnings, 'Lock it anyway?'].join('\n\n'));
  if (!isAgreed) panel.say('The stored note was left as it is.');
  return isAgreed;
}

/** Stores `json` only in place of `replaced`, the note that the user agreed to lose. */
function store(json, replaced) {
  if (storedNote() !== replaced)
    throw new Error('Another tab wrote meanwhile, so the stored note was left as it is.');
  storeNote(json);
  show();
}

async function toggle(stored, controls) {
  const wasLocked = isLocked();
  const costs = chosenCosts();
  const start = performance.now();
  const result = await (wasLocked
    ? unlock(stored, password.value, controls)
    : lock(text.value, password.value, costs, controls)
  ).catch((error) => {
    if (error.code !== 'OUT_OF_MEMORY') throw error;
    throw new Error(
      `This browser could not spare ${memory(costs.memoryKiB)}. Nothing was changed.`,
    );
  });
  const time = duration(performance.now() - start);
  controls.signal.throwIfAborted();
  if (wasLocked && followOtherTab()) return;
  if (wasLocked) show({ text: result, password: password.value });
  else store(result, stored);
  panel.say(`${wasLocked ? 'Unlocked' : 'Locked'} in ${time}.`, 'good');
}

/** Selects a choice in Costs. A locked note shows its own, so then the choice waits. */
export function propose(choice) {
  proposed = isLocked() && !hasCosts(choice.costs) ? choice : undefined;
  if (!proposed) choose(choice);
  showEdits();
}

/** Says whether the stored note has a choice's costs, or when it will get them. */
export function standingOf({ label, costs }) {
  if (hasCosts(costs)) return 'The note has these costs.';
  if (!areSame(costs, nextCosts())) return 'The note does not have these costs.';
  if (!storedNote()) return `The note gets ${label} when you lock it.`;
  return `The note keeps its costs until you ${isLocked() ? 'unlock it and ' : ''}lock it again. Then it gets ${label}.`;
}

panel.find('form').addEventListener('submit', async (event) => {
  event.preventDefault();
  // This tab may have missed the news, as while it was in the browser's history.
  const wasLocked = isLocked();
  if (followOtherTab() && !(wasLocked && isLocked())) return;
  const stored = storedNote();
  if (!isLocked() && !mayLock()) return;
  await panel.run('Deriving the key…', (controls) => toggle(stored, controls));
  followOtherTab();
  // After a wrong password, typing must replace it.
  const isStillLocked = wasLocked && isLocked();
  if (isStillLocked && panel.element.contains(document.activeElement)) {
    password.focus({ preventScroll: true });
    password.select();
  }
});

panel.field('calibrate').addEventListener('click', async () => {
  await panel.run('Finding costs that take half a second…', async ({ signal }) => {
    const costs = await fitToDevice(signal);
    choose(toChoice('calibrated', costs));
    panel.say(`Calibrated: ${describe(costs)}.`, 'good');
  });
  followOtherTab();
});

panel.field('discard').addEventListener('click', () => {
  if (!confirm('Discard the locked note for good?')) return;
  panel.run('Discarding…', async () => {
    store(null, shown);
    panel.say('Discarded.');
  });
});

// By the time the password is typed, the workers are running and their memory is ready.
password.addEventListener('focus', () => {
  if (Panel.isAnyBusy) return;
  const { memoryKiB, parallelism } = chosenCosts();
  // Only the real call should take gigabytes, or report a failure.
  warmUp({ memoryKiB: Math.min(memoryKiB, MODEST_MEMORY_KIB), parallelism }).catch(() => {});
});

text.addEventListener('input', showEdits);
panel.field('costs').addEventListener('change', showEdits);

for (const type of ['storage', 'pageshow'])
  window.addEventListener(type, () => panel.isBusy || followOtherTab());

window.addEventListener('beforeunload', (event) => {
  if (hasNewText() || hasNewCosts() || (isStorageBlocked && storedNote())) event.preventDefault();
});

panel.find('.blocked').hidden = !isStorageBlocked;
show();
