import { calibrate, presets, warmUp } from 'hashlanes';
import { lock, unlock } from './locked-note.js';
import { Panel } from './panel.js';

const STORAGE_KEY = 'hashlanes-note';

const panel = new Panel('note');
const [text, password, choice] = ['text', 'password', 'costs'].map((name) => panel.field(name));
const costsByName = { ...presets };

/** The stored note while it is locked. An unlocked one stays stored until the next replaces it. */
let locked;
/** What was stored when this tab last looked. */
let seen;

function store(json) {
  const isStale = localStorage.getItem(STORAGE_KEY) !== seen;
  if (isStale && !confirm('Another tab has changed the stored note. Overwrite it?'))
    throw new Error('The stored note was left as it is.');
  if (json) localStorage.setItem(STORAGE_KEY, json);
  else localStorage.removeItem(STORAGE_KEY);
  seen = json;
  show(json);
}

function show(json) {
  locked = json;
  text.disabled = choice.disabled = panel.field('calibrate').disabled = !!json;
  text.placeholder = json ? 'Locked. Enter its password to read it.' : 'Write something to keep.';
  text.value = password.value = '';
  panel.field('toggle').textContent = json ? 'Unlock' : 'Lock';
  panel.field('discard').hidden = panel.element.querySelector('details').hidden = !json;
  panel.element.querySelector('pre').textContent = json;
}

// By the time the password is typed, the workers are running and their memory is ready.
password.addEventListener('focus', () => {
  const costs = costsByName[choice.value];
  // Only the real call should take gigabytes, or report a failure.
  warmUp({ ...costs, memoryKiB: Math.min(costs.memoryKiB, 2 ** 18) }).catch(() => {});
});

panel.element.querySelector('form').addEventListener('submit', (event) => {
  event.preventDefault();
  if (panel.isBusy) return;
  panel.say('Deriving the key…');
  const start = performance.now();
  panel.run(async (controls) => {
    text.readOnly = true;
    try {
      if (locked) {
        const opened = await unlock(locked, password.value, controls);
        show(null);
        text.value = opened;
      } else {
        const json = await lock(text.value, password.value, costsByName[choice.value], controls);
        store(json);
      }
    } finally {
      text.readOnly = false;
    }
    panel.say(
      `${locked ? 'Locked' : 'Unlocked'} in ${Math.round(performance.now() - start)} ms.`,
      'good',
    );
  });
});

panel.field('calibrate').addEventListener('click', () => {
  if (panel.isBusy) return;
  panel.say('Finding costs that take half a second…');
  panel.run(async ({ signal }) => {
    const costs = await calibrate({ targetMs: 500, maxMemoryKiB: 2 ** 18, signal });
    const label = `This device: ${costs.memoryKiB / 1024} MiB, ${costs.passes} passes`;
    costsByName.calibrated = costs;
    choice.querySelector('[value="calibrated"]')?.remove();
    choice.add(new Option(label, 'calibrated', true, true));
    panel.say(`${label}.`, 'good');
  });
});

panel.field('discard').addEventListener('click', () => {
  if (panel.isBusy || !confirm('Discard the locked note for good?')) return;
  panel.run(async () => {
    store(null);
    panel.say('Discarded.');
    text.focus();
  });
});

seen = localStorage.getItem(STORAGE_KEY);
show(seen);
