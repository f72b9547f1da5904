import { hashStream, toHex } from 'hashlanes';
import { HASHES } from './hashes.js';
import { Panel } from './panel.js';

const panel = new Panel('file');
const [picker, algorithm, digest, expected] = ['file', 'algorithm', 'digest', 'expected'].map(
  (name) => panel.field(name),
);

const number = (value) => value.toLocaleString('en', { maximumFractionDigits: 0 });

/** The digest in pasted text: alone, in groups, or on a line from sha256sum or a release page. */
function digestIn(text) {
  const joined = text.replace(/[\s:-]/g, '').replace(/^0x/i, '');
  const [longest] = (text.match(/[\da-f]{32,}/gi) ?? []).sort((a, b) => b.length - a.length);
  return (
    longest?.length === digest.value.length
      ? longest
      : /^[\da-f]+$/i.test(joined)
        ? joined
        : longest
  )?.toLowerCase();
}

function verdict() {
  if (!digest.value || !expected.value.trim()) return ['', ''];
  const pasted = digestIn(expected.value);
  if (!pasted) return ['That is not a digest in hexadecimal.', 'bad'];
  if (pasted === digest.value) return ['They match.', 'good'];
  if (pasted.length === digest.value.length)
    return ['They differ. Is the algorithm the right one?', 'bad'];
  return [
    `That has ${pasted.length} digits, and ${algorithm.value} gives ${digest.value.length}.`,
    'bad',
  ];
}

function compare() {
  const [value, className] = verdict();
  Object.assign(panel.field('verdict'), { value, className });
}

function hashChosenFile() {
  const [file] = picker.files;
  if (!file) return;
  digest.value = '';
  compare();
  panel.say(`Reading ${file.name}…`);
  const start = performance.now();
  panel.run(async ({ signal, onProgress }) => {
    function report(fraction, bytes) {
      const speed = bytes / Math.max(performance.now() - start, 1) / 1000;
      panel.say(`${file.name}: ${number(bytes)} bytes at ${number(speed)} MB/s`);
      onProgress(fraction);
    }
    digest.value = toHex(
      await hashStream(HASHES[algorithm.value], file, { signal, onProgress: report }),
    );
    compare();
  });
}

algorithm.append(...Object.keys(HASHES).map((name) => new Option(name)));
picker.addEventListener('change', hashChosenFile);
algorithm.addEventListener('change', hashChosenFile);
expected.addEventListener('input', compare);

for (const type of ['dragover', 'dragleave', 'drop']) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.toggle('dragging', type === 'dragover');
    if (type !== 'drop') return;
    picker.files = event.dataTransfer.files;
    panel.element.scrollIntoView({ block: 'nearest' });
    hashChosenFile();
  });
}
