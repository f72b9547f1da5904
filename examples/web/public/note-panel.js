// The card that locks a note. It asks before anything that would lose or weaken the stored one.
import { warmUp } from 'hashlanes';
import { describe, fitToDevice, guessCost, MODEST_MEMORY_KIB } from './costs.js';
import { choose, chosenCosts, toChoice } from './costs-menu.js';
import { duration, memory } from './format.js';
import { costsOf, lock, unlock } from './locked-note.js';
import { hasOtherTabWritten, isStorageBlocked, storedNote, storeNote } from './note-store.js';
import { Panel } from './panel.js';

const panel = new Panel('note');
const [text, password, repeat] = ['text', 'password', 'repeat'].map((name) => panel.field(name));

/** `{ text, password }` from unlocking the stored note, which stays stored until the next replaces it. */
let opened;
/** The benchmark's choice, until the note is unlocked. */
let proposed;

const isLocked = () => Boolean(storedNote()) && !opened;
const hasEdits = () => text.value !== (opened?.text ?? '');

function storedCosts() {
  try {
    return costsOf(storedNote());
  } catch {
    return undefined; // There is no note, or a damaged one, which unlocking reports.
  }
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
  const costs = storedCosts();
  if (costs) choose(toChoice('stored', costs));
  if (proposed) propose(proposed);
  showEdits();
}

function showEdits() {
  panel.find('.unsaved').hidden = !hasEdits();
}

function refuse(message, field) {
  field.focus();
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
  if (wasLocked) show({ text: result, password: password.value });
  else store(result);
  panel.say(`${wasLocked ? 'Unlocked' : 'Locked'} in ${time}.`, 'good');
}

/** Selects a choice in Costs. A locked note shows its own, so then that waits and the result is false. */
export function propose(choice) {
  proposed = isLocked() ? choice : undefined;
  if (!proposed) choose(choice);
  return !proposed;
}

panel.find('form').addEventListener('submit', (event) => {
  event.preventDefault();
  if (isLocked() || mayLock()) panel.run('Deriving the key…', toggle);
});

panel.field('calibrate').addEventListener('click', () =>
  panel.run('Finding costs that take half a second…', async ({ signal }) => {
    const costs = await fitToDevice(signal);
    choose(toChoice('calibrated', costs));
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

window.addEventListener('beforeunload', (event) => {
  if (hasEdits() || (isStorageBlocked && storedNote())) event.preventDefault();
});

if (!crypto.subtle) throw new Error('browsers offer AES-GCM only over HTTPS, or on localhost.');
panel.find('.blocked').hidden = !isStorageBlocked;
show();
