// The card that locks a note. It asks before anything that would lose or weaken the stored one.
import { warmUp } from 'hashlanes';
import { areSame, describe, fitToDevice, guessCost, MODEST_MEMORY_KIB } from './costs.js';
import { choose, chosenCosts, showStored, toChoice } from './costs-menu.js';
import { duration, memory } from './format.js';
import { costsOf, lock, unlock } from './locked-note.js';
import {
  hasOtherTabWritten,
  isStorageBlocked,
  readAgain,
  storedNote,
  storeNote,
} from './note-store.js';
import { Panel } from './panel.js';

const panel = new Panel('note');
const [text, password, repeat] = ['text', 'password', 'repeat'].map((name) => panel.field(name));

/** `{ text, password }` from unlocking the stored note, which stays stored until the next replaces it. */
let opened;
/** The benchmark's choice, until the note is unlocked. */
let proposed;

const isLocked = () => Boolean(storedNote()) && !opened;
const storedCosts = () => costsOf(storedNote());
const hasNewText = () => text.value !== (opened?.text ?? '');

/** Whether costs are chosen that the stored note gets only when it is locked again. */
function hasNewCosts() {
  const stored = storedCosts();
  return stored !== undefined && !areSame(stored, proposed?.costs ?? chosenCosts());
}

/** Shows the stored note: locked, or as it was opened. */
function show(unlocked) {
  text.value = unlocked?.text ?? '';
  // The field changes line ends, so edits are told by what it holds.
  opened = unlocked && { ...unlocked, text: text.value };
  password.value = repeat.value = '';
  const locked = isLocked();
  text.disabled = panel.field('costs').disabled = panel.field('calibrate').disabled = locked;
  text.placeholder = locked ? 'Locked. Enter its password to read it.' : 'Write something to keep.';
  repeat.parentElement.hidden = Boolean(storedNote());
  panel.field('toggle').textContent = locked ? 'Unlock' : 'Lock';
  panel.field('discard').hidden = panel.find('details').hidden = !locked;
  panel.find('pre').textContent = storedNote();
  showStored(storedCosts());
  if (proposed) propose(proposed);
  showEdits();
}

function showEdits() {
  panel.find('.unsaved').hidden = !hasNewText();
  panel.find('.new-costs').hidden = isLocked() || !hasNewCosts();
}

/**
 * Shows what another tab has stored, and tells whether there was anything. Text that is not saved
 * stays, and `store` asks before it replaces the other tab's note.
 */
function followOtherTab() {
  if (!hasOtherTabWritten() || hasNewText()) return false;
  readAgain();
  const typed = password.value;
  show();
  password.value = typed;
  panel.say(`Another tab has ${storedNote() ? 'changed' : 'discarded'} the note.`);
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

function mayLock() {
  const isEmpty = text.value.trim() === '';
  if (isEmpty && !opened) return refuse('Write something to lock first.', text);
  if (!isPasswordSure()) return false;
  const [before, after] = [storedCosts(), chosenCosts()];
  const questions = [
    isEmpty && 'The note is empty. Replace the stored note with it, for good?',
    before &&
      guessCost(after) < guessCost(before) &&
      `The note is locked with ${describe(before)}. With ${describe(after)}, its password is cheaper to guess. Weaken it?`,
  ];
  const isAgreed = questions.filter(Boolean).every((question) => confirm(question));
  if (!isAgreed) panel.say('The stored note was left as it is.');
  return isAgreed;
}

function store(json) {
  if (hasOtherTabWritten() && !confirm('Another tab has changed the stored note. Overwrite it?'))
    throw new Error('The stored note was left as it is.');
  storeNote(json);
  show();
}

async function toggle(controls) {
  const wasLocked = isLocked();
  const costs = chosenCosts();
  const start = performance.now();
  const result = await (wasLocked
    ? unlock(storedNote(), password.value, controls)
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
  else store(result);
  panel.say(`${wasLocked ? 'Unlocked' : 'Locked'} in ${time}.`, 'good');
}

/** Selects a choice in Costs, and says what becomes of it. A locked note shows its own, so then that waits. */
export function propose(choice) {
  const stored = storedCosts();
  const isTheSame = stored && areSame(stored, choice.costs);
  proposed = isLocked() && !isTheSame ? choice : undefined;
  if (!proposed) choose(choice);
  showEdits();
  if (isTheSame) return 'The note has these costs already.';
  if (!stored) return `The note gets ${choice.label} when you lock it.`;
  return `The note keeps its costs until you ${proposed ? 'unlock it and ' : ''}lock it again. Then it gets ${choice.label}.`;
}

panel.find('form').addEventListener('submit', async (event) => {
  event.preventDefault();
  // This tab may have missed the news, as while it was in the browser's history.
  const wasLocked = isLocked();
  if (followOtherTab() && !(wasLocked && isLocked())) return;
  if (!isLocked() && !mayLock()) return;
  await panel.run('Deriving the key…', toggle);
  followOtherTab();
  // After a wrong password, typing must replace it.
  const isStillLocked = wasLocked && isLocked();
  if (isStillLocked && panel.element.contains(document.activeElement)) {
    password.focus({ preventScroll: true });
    password.select();
  }
});

panel.field('calibrate').addEventListener('click', () =>
  panel.run('Finding costs that take half a second…', async ({ signal }) => {
    const costs = await fitToDevice(signal);
    choose(toChoice('calibrated', costs));
    showEdits();
    panel.say(`Calibrated: ${describe(costs)}.`, 'good');
  }),
);

panel.field('discard').addEventListener('click', () => {
  if (!confirm('Discard the locked note for good?')) return;
  panel.run('Discarding…', async () => {
    store(null);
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

if (!crypto.subtle) throw new Error('browsers offer AES-GCM only over HTTPS, or on localhost.');
panel.find('.blocked').hidden = !isStorageBlocked;
show();
