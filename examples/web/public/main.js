// Starts the cards. Each loads by itself, so that a fault in one is shown and leaves the others working.
import { showMessage } from './elements.js';

for (const id of ['note', 'file', 'benchmark']) {
  import(`./${id}-panel.js`).catch(({ message }) => {
    const card = document.getElementById(id);
    showMessage(card.querySelector('[role="status"]'), `This could not start: ${message}`, 'bad');
    for (const control of card.querySelectorAll('button, input, select, textarea'))
      control.disabled = true;
  });
}

const footer = document.getElementById('runtime');
try {
  const { runtimeInfo } = await import('hashlanes');
  const { mode, threads, simd, reason } = await runtimeInfo();
  const facts = `Mode: ${mode} · Threads: ${threads} · SIMD: ${simd ? 'yes' : 'no'}`;
  showMessage(footer, reason ? `${facts} · Because ${reason}` : facts);
} catch ({ message }) {
  showMessage(footer, `hashlanes could not start: ${message}`, 'bad');
}
