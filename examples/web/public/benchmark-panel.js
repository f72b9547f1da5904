// The card that finds which costs suit this device, and how fast it hashes.
import { advise } from './advice.js';
import { drawChart } from './chart.js';
import { areSame, fitToDevice, guessCost } from './costs.js';
import { choices, toChoice } from './costs-menu.js';
import { showMessage } from './elements.js';
import { count, duration, number } from './format.js';
import { EVERYDAY_HASHES, HASHES } from './hashes.js';
import { measureHash, measureKey } from './measure.js';
import { Panel } from './panel.js';

const panel = new Panel('benchmark');
const CHARTED = [...Object.keys(EVERYDAY_HASHES), 'BLAKE2b', 'SHA3-256', 'KT128', 'XXH3'];

/** The choice that the last run advised. */
let best;

// Imported this way, so that the benchmark runs even where the note's card cannot.
const noteCard = await import('./note-panel.js').catch(() => {});

function showStanding() {
  if (best) showMessage(panel.find('.standing'), noteCard?.standingOf(best));
}

function drawKeys(results) {
  const rows = results.map((result) => {
    const { label, costs, ms, threads, isEstimate } = result;
    const work = `${count(costs.passes, 'pass', 'passes')}, ${count(costs.parallelism, 'lane')} on ${count(threads, 'thread')}`;
    return {
      name: label,
      note: isEstimate ? `${work}, estimated` : work,
      value: ms,
      text: `${isEstimate ? '≈ ' : ''}${duration(ms)}`,
      className: result === best ? 'best' : isEstimate ? 'estimate' : '',
    };
  });
  drawChart(panel.find('.keys'), rows);
}

function drawHashes(results) {
  const rows = results.map((result) => ({ ...result, text: number(result.value) }));
  drawChart(
    panel.find('.hashes'),
    rows.sort((a, b) => b.value - a.value),
  );
}

/** Every choice in Costs, and then a calibrated one if there is none yet. */
async function* candidates(signal) {
  const offered = choices();
  // The chart stays on the page, and the note may get other costs meanwhile.
  yield* offered.map((choice) =>
    choice.name === 'stored' ? toChoice('measured', choice.costs) : choice,
  );
  if (offered.some(({ name }) => name === 'calibrated')) return;
  const fitted = await fitToDevice(signal);
  if (!offered.some(({ costs }) => areSame(costs, fitted))) yield toChoice('calibrated', fitted);
}

async function measure({ signal, onProgress }) {
  const [keys, hashes] = [[], []];
  best = undefined;
  panel.find('.advice').hidden = true;
  drawKeys(keys);
  drawHashes(hashes);

  const steps = choices().length + 2; // Calibrating is one, and all the hashes are another.
  const report = () => onProgress((keys.length + hashes.length / CHARTED.length) / steps);
  for await (const choice of candidates(signal)) {
    keys.push({ ...choice, ...(await measureKey(choice.costs, signal)) });
    drawKeys(keys.sort((a, b) => guessCost(a.costs) - guessCost(b.costs)));
    report();
  }
  for (const name of CHARTED) {
    hashes.push({ name, value: await measureHash(HASHES[name], signal) });
    drawHashes(hashes);
    report();
  }

  const advice = advise(keys);
  best = advice.best;
  drawKeys(keys);
  panel.find('.advice h3').textContent = `Best here: ${best.label}`;
  panel.find('.advice p').textContent = advice.reason;
  showStanding();
  panel.find('.advice').hidden = false;
  panel.say('Done.');
}

panel.field('run').addEventListener('click', async () => {
  await panel.run('Measuring…', measure);
  if (best) panel.reveal(panel.find('.advice'));
});

panel.field('use').addEventListener('click', () => {
  if (noteCard) noteCard.propose(best);
  else panel.say('The note cannot be locked in this browser.', 'bad');
});

document.addEventListener('notechange', showStanding);

// Other work would take threads from the benchmark, and spoil its figures.
document.addEventListener('busychange', ({ detail: changed }) => {
  if (changed !== panel && changed.isBusy) panel.cancel('Stopped, because other work began.');
  panel.field('run').disabled = panel.field('use').disabled = Panel.isAnyBusy;
});
