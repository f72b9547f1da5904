import { hashStream, toHex } from 'hashlanes';
import { HASHES } from './hashes.js';
import { Panel } from './panel.js';

const panel = new Panel('file');
const [picker, algorithm, digest, expected] = ['file', 'algorithm', 'digest', 'expected'].map(
  (name) => panel.field(name),
);

const number = (value) => value.toLocaleString('en', { maximumFractionDigits: 0 });

/** What could be a digest in pasted text: one in groups, or those on lines from sha256sum or a release page. */
function digestsIn(text) {
  const joined = text.replace(/^\s*(0x|\w*[g-z][\w-]*\s*[:=])/i, '').replace(/[\s:-]/g, '');
  const runs = text.match(/[\da-f]{32,}/gi) ?? [];
  return [...runs, ...(joined.match(/^[\da-f]+$/i) ?? [])].map((hex) => hex.toLowerCase());
}

function verdict() {
  if (!digest.value || !expected.value.trim()) return ['', ''];
  const pasted = digestsIn(expected.value);
  const digits = digest.value.length;
  if (pasted.length === 0) return ['That is not a digest in hexadecimal.', 'bad'];
  if (pasted.includes(digest.value)) return ['They match.', 'good'];
  if (pasted.some(({ length }) => length === digits))
    return ['They differ. Is the algorithm the right one?', 'bad'];
  return [`That has ${pasted[0].length} digits, and ${algorithm.value} gives ${digits}.`, 'bad'];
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
    const bytes = await hashStream(HASHES[algorithm.value], file, {
      signal,
      onProgress: report,
    }).catch((cause) => {
      throw new Error(`${file.name} cannot be read as a file (${cause.message}).`);
    });
    digest.value = toHex(bytes);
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
