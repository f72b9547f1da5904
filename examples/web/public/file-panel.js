// The card that hashes files. They are read in turn, until each has the digests that the card asks for.
import { algorithmsToTry, compare, matchingAlgorithms, shareOut, summarize } from './comparison.js';
import { element, showMessage } from './elements.js';
import { FileEntry } from './file-entry.js';
import { FileRow } from './file-row.js';
import { watchForFiles } from './file-sources.js';
import { count } from './format.js';
import { EVERYDAY_HASHES, OTHER_HASHES } from './hashes.js';
import { Panel } from './panel.js';
import { readDigests } from './pasted-digests.js';

const TICKED_AT_FIRST = ['SHA-256', 'BLAKE3'];
const FOLDER = 'This is a folder. Drop the files that are in it.';

const panel = new Panel('file');
const [picker, expected] = [panel.field('file'), panel.field('expected')];

/** For each entry: its `row`, its `own` pasted digests, the algorithms `wanted` and the `verdict`. */
const listed = new Map();
let ticked = TICKED_AT_FIRST;
let pasted = [];

const entries = () => [...listed.keys()];
const isComplete = (entry) =>
  !entry.problem && !entry.isInDoubt && !entry.lacks(listed.get(entry).wanted);
const isDue = (entry) => !entry.problem && !entry.isCancelled && !isComplete(entry);

/** Works out what an entry needs and how it compares, and shows that. */
function review(entry) {
  const { file, digests } = entry;
  const state = listed.get(entry);
  const { own, row } = state;
  state.wanted = [...new Set([...ticked, ...algorithmsToTry(file, digests, own)])];
  const complete = isComplete(entry);
  state.verdict = complete && pasted.length > 0 ? compare(file, digests, own) : undefined;
  const matched = matchingAlgorithms(digests, own);
  // Without a match, the likeliest algorithms show what the file has instead.
  const shown = [...ticked, ...(matched.length > 0 ? matched : algorithmsToTry(file, {}, own))];
  row.draw({ shown, matched, verdict: state.verdict, isComplete: complete });
}

function showSummary() {
  const reviewed = [...listed].map(([entry, { verdict }]) => ({ ...entry, verdict }));
  const { text, tone } = expected.value.trim() ? summarize(reviewed, pasted) : {};
  showMessage(panel.field('verdict'), text, tone);
}

/** Moves the files that do not match to the top, where they are seen. */
function sortRows() {
  const [list, focused] = [panel.find('.files'), document.activeElement];
  const isBad = ({ verdict }) => verdict?.tone === 'bad';
  const rows = [...listed.values()]
    .sort((a, b) => isBad(b) - isBad(a))
    .map(({ row }) => row.element);
  if (rows.every((row, i) => row === list.children[i])) return;
  list.append(...rows);
  if (list.contains(focused)) focused.focus();
}

function sayHowItStands() {
  sortRows();
  const failed = entries().filter(({ problem }) => problem).length;
  const hashed = entries().filter(isComplete).length;
  if (failed > 0) panel.say(`${count(failed, 'file')} could not be hashed.`, 'bad');
  else if (ticked.length + pasted.length === 0) panel.say('Tick an algorithm.');
  else if (hashed < listed.size) panel.say('Cancelled.');
  else panel.say(hashed > 0 ? `Hashed ${count(hashed, 'file')}.` : '');
}

async function hashAll({ signal, onProgress }) {
  try {
    for (let entry = entries().find(isDue); entry; entry = entries().find(isDue)) {
      const { row, wanted } = listed.get(entry);
      await entry.read(wanted, {
        signal,
        onProgress(fraction) {
          onProgress(fraction);
          row.drawProgress();
        },
      });
      // One that has changed on disk makes way for the later pick.
      if (entry.isInDoubt && entry.problem && listed.has(entry)) remove(entry);
      entry.isInDoubt = false;
      if (listed.has(entry)) review(entry);
      showSummary();
    }
    sayHowItStands();
  } finally {
    for (const entry of entries().filter(isDue)) {
      entry.isCancelled = true;
      review(entry);
    }
  }
}

/** Follows any change to the files, the algorithms or the pasted text. */
function update() {
  const shares = shareOut(
    entries().map(({ file }) => file),
    pasted,
  );
  for (const [i, entry] of entries().entries()) {
    listed.get(entry).own = shares[i];
    review(entry);
    entry.interruptUnlessGiving(listed.get(entry).wanted);
  }
  showSummary();
  panel.field('clear').hidden = listed.size < 2;
  if (panel.isBusy) return;
  if (entries().some(isDue)) panel.run('Hashing…', hashAll);
  else sayHowItStands();
}

function remove(entry) {
  entry.interrupt();
  listed.get(entry).row.element.remove();
  listed.delete(entry);
}

/** Removes an entry for its own button, and gives the focus to a neighbour. */
function removeByButton(entry) {
  const { element } = listed.get(entry).row;
  const neighbour = element.nextElementSibling ?? element.previousElementSibling;
  remove(entry);
  update();
  ([...listed.values()].find(({ row }) => row.element === neighbour)?.row ?? picker).focus();
}

function retry(entry) {
  listed.get(entry).row.focus();
  entry.isCancelled = false;
  update();
}

/** A page is told no paths, so files of one name are numbered. */
function labelFor({ name }) {
  const taken = new Set(entries().map(({ label }) => label));
  let label = name;
  for (let number = 2; taken.has(label); number++) label = `${name} (${number})`;
  return label;
}

watchForFiles(picker, (chosen) => {
  // An earlier file of the same name may be from another folder, or this one before a change.
  const names = new Set(chosen.map(({ file }) => file.name));
  for (const entry of entries().filter(({ file }) => names.has(file.name))) {
    if (entry.problem) remove(entry);
    else entry.isInDoubt = Object.keys(entry.digests).length > 0;
  }
  for (const { file, isFolder } of chosen) {
    const entry = new FileEntry(file, labelFor(file), isFolder ? FOLDER : undefined);
    const row = new FileRow(entry, {
      onRetry: () => retry(entry),
      onRemove: () => removeByButton(entry),
    });
    listed.set(entry, { row });
    panel.find('.files').append(row.element);
  }
  update();
});

panel.field('clear').addEventListener('click', () => {
  entries().forEach(remove);
  update();
  picker.focus();
});

expected.addEventListener('input', () => {
  pasted = readDigests(expected.value);
  update();
  panel.reveal(panel.field('verdict'));
});

panel.find('fieldset').addEventListener('change', () => {
  ticked = [...panel.element.querySelectorAll(':checked')].map(({ value }) => value);
  for (const entry of entries()) entry.isCancelled = false;
  update();
});

function checkbox(value) {
  const checked = ticked.includes(value);
  return element('label', {}, element('input', { type: 'checkbox', value, checked }), value);
}

panel.find('.everyday').append(...Object.keys(EVERYDAY_HASHES).map(checkbox));
panel.find('.others').append(...Object.keys(OTHER_HASHES).map(checkbox));
