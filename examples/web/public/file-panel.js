// The card that hashes files. They are read until each has the digests that the card asks for.
import { algorithmsToTry, compare } from './comparison.js';
import { element, showMessage } from './elements.js';
import { digestsOf } from './file-digests.js';
import { FileRow } from './file-row.js';
import { watchForFiles } from './file-sources.js';
import { count, rate } from './format.js';
import { EVERYDAY_HASHES, HASHES, OTHER_HASHES } from './hashes.js';
import { Panel } from './panel.js';
import { readDigest } from './pasted-digest.js';

const TICKED_AT_FIRST = ['SHA-256', 'BLAKE3'];
const FOLDER = 'This is a folder. Drop the files that are in it.';

/** Fewer bytes are hashed too quickly to have a rate. */
const MIN_TIMED_BYTES = 1_000_000;

const panel = new Panel('file');
const [picker, expected] = [panel.field('file'), panel.field('expected')];

let rows = [];
let ticked = TICKED_AT_FIRST;
let pasted = {};
/** The algorithms that the pasted digest may be of. */
let tried = [];
/** The latest call of `digestsOf`: its algorithms' `names`, the rows `waiting` and its `controller`. */
let pass;

const wanted = () => [...new Set([...ticked, ...tried])];
const dueRows = () => rows.filter(({ isDue }) => isDue);

function draw(changed) {
  for (const row of changed) row.draw({ ticked, tried, hex: pasted.hex });
  const { text, tone } = compare(pasted, rows);
  showMessage(panel.field('verdict'), text, tone);
}

function sayHowItStands() {
  const failed = rows.filter(({ problem }) => problem).length;
  if (failed > 0) panel.say(`${count(failed, 'file')} could not be hashed.`, 'bad');
  else if (wanted().length === 0) panel.say('Tick an algorithm.');
  else if (rows.some(({ isComplete }) => !isComplete)) panel.say('Cancelled.');
  else panel.say(rows.length > 0 ? `Hashed ${count(rows.length, 'file')}.` : '');
}

function showRate(bytes, ms, names) {
  const text = `${count(bytes, 'byte')} at ${rate(bytes, ms)} · ${count(names.length, 'digest')} in one pass`;
  showMessage(panel.find('.rate'), bytes >= MIN_TIMED_BYTES ? text : '');
}

async function hashDueRows({ signal, onProgress }) {
  // Results come in order, so a large file would hold back the small ones after it.
  const waiting = dueRows().sort((a, b) => a.file.size - b.file.size);
  const [names, controller, start] = [wanted(), new AbortController(), performance.now()];
  pass = { names, waiting, controller };
  const results = digestsOf(
    waiting.map(({ file }) => file),
    Object.fromEntries(names.map((name) => [name, HASHES[name]])),
    {
      signal: AbortSignal.any([signal, controller.signal]),
      onProgress(fraction, bytes) {
        onProgress(fraction);
        showRate(bytes, performance.now() - start, names);
      },
    },
  );
  try {
    for await (const result of results) {
      const row = waiting.shift();
      row.settle(result);
      draw([row]);
    }
  } catch (error) {
    if (signal.aborted || !controller.signal.aborted) throw error;
  }
}

async function hashAll(controls) {
  try {
    while (dueRows().length > 0) await hashDueRows(controls);
    sayHowItStands();
  } finally {
    for (const row of dueRows()) row.isCancelled = true;
    draw(rows);
  }
}

/** Follows any change to the files, the algorithms or the pasted text. */
function update() {
  const totalBytes = rows.reduce((sum, { file }) => sum + file.size, 0);
  tried = algorithmsToTry(pasted.hex, totalBytes);
  draw(rows);
  panel.field('clear').hidden = rows.length < 2;
  if (rows.length === 0) showMessage(panel.find('.rate'));
  if (panel.isBusy) {
    // A pass that lacks an algorithm, or reads a file for nothing, makes way for another.
    const due = new Set(dueRows());
    const isLacking = wanted().some((name) => !pass.names.includes(name));
    if (isLacking || pass.waiting.some((row) => !due.has(row))) pass.controller.abort();
  } else if (dueRows().length > 0) panel.run('Hashing…', hashAll);
  else sayHowItStands();
}

/** Removes a row, and gives the focus to a neighbour. */
function remove(row) {
  const at = rows.indexOf(row);
  rows.splice(at, 1);
  row.element.remove();
  update();
  (rows[at] ?? rows[at - 1] ?? picker).focus();
}

function retry(row) {
  row.focus();
  row.isCancelled = false;
  update();
}

watchForFiles(picker, (chosen) => {
  const labels = new Set(rows.map(({ label }) => label));
  for (const { file, isFolder } of chosen) {
    // A page is told no paths, so files of one name are all kept, and numbered.
    let label = file.name;
    for (let number = 2; labels.has(label); number++) label = `${file.name} (${number})`;
    labels.add(label);
    const row = new FileRow(file, label, {
      onRetry: () => retry(row),
      onRemove: () => remove(row),
    });
    if (isFolder) row.problem = FOLDER;
    rows.push(row);
    panel.find('.files').append(row.element);
  }
  update();
});

// Ignores the second click of a double click on a button: the first may have moved another under the pointer.
panel.element.addEventListener(
  'click',
  (event) => {
    if (event.detail > 1 && event.target.closest('button')) event.stopPropagation();
  },
  { capture: true },
);

panel.field('clear').addEventListener('click', () => {
  rows = [];
  panel.find('.files').replaceChildren();
  update();
  picker.focus();
});

expected.addEventListener('input', () => {
  pasted = readDigest(expected.value);
  update();
  panel.reveal(panel.field('verdict'));
});

panel.find('fieldset').addEventListener('change', () => {
  ticked = [...panel.element.querySelectorAll(':checked')].map(({ value }) => value);
  for (const row of rows) row.isCancelled = false;
  update();
});

function checkbox(value) {
  const checked = ticked.includes(value);
  return element('label', {}, element('input', { type: 'checkbox', value, checked }), value);
}

panel.find('.everyday').append(...Object.keys(EVERYDAY_HASHES).map(checkbox));
panel.find('.others').append(...Object.keys(OTHER_HASHES).map(checkbox));
