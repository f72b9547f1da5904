import { argon2id, presets } from 'hashlanes';
import { HASHES } from './hashes.js';
import { Panel } from './panel.js';

const panel = new Panel('benchmark');
const [keyChart, hashChart] = panel.element.querySelectorAll('table');

const COSTS = { '19 MiB, 1 lane': presets.owasp, '64 MiB, 4 lanes': presets.rfc9106LowMemory };

/** Long enough for a coarse clock, and short enough not to hold up the page. */
const MESSAGE = new Uint8Array(2 ** 21);

/** The median of five, after two for warming up. */
async function medianMs(call, signal) {
  const times = [];
  for (let i = 0; i < 7; i++) {
    await new Promise((resolve) => setTimeout(resolve));
    signal.throwIfAborted();
    const start = performance.now();
    await call();
    times.push(Math.max(performance.now() - start, 0.1));
  }
  return times.slice(2).sort((a, b) => a - b)[2];
}

/** A table whose cells hold bars, which a screen reader can read too. */
function draw(chart, results) {
  const most = Math.max(...results.map(({ value }) => value));
  chart.hidden = results.length === 0;
  chart.tBodies[0].replaceChildren();
  for (const { name, value } of results) {
    const row = chart.tBodies[0].insertRow();
    const bar = Object.assign(document.createElement('span'), { className: 'bar' });
    bar.style.setProperty('--share', value / most);
    row.append(Object.assign(document.createElement('th'), { scope: 'row', textContent: name }));
    row.insertCell().append(bar, Math.round(value).toLocaleString('en'));
  }
}

async function measure({ signal, onProgress }) {
  const [keys, hashes] = [[], []];
  function update() {
    draw(keyChart, keys);
    draw(
      hashChart,
      hashes.sort((a, b) => b.value - a.value),
    );
    onProgress((keys.length + hashes.length) / Object.keys({ ...COSTS, ...HASHES }).length);
  }

  update();
  panel.say('Measuring…');
  for (const [name, costs] of Object.entries(COSTS)) {
    keys.push({
      name,
      value: await medianMs(() => argon2id('password', 'saltsalt', { ...costs, signal }), signal),
    });
    update();
  }
  for (const [name, hash] of Object.entries(HASHES)) {
    hashes.push({
      name,
      value: MESSAGE.length / 1000 / (await medianMs(() => hash(MESSAGE), signal)),
    });
    update();
  }
  panel.say('Done.');
}

panel.field('run').addEventListener('click', () => panel.run(measure));
