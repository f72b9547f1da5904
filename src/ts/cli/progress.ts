import { showStatus } from './output.js';

const WIDTH = 24;
const REDRAW_MS = 100;

/** Gives a function that shows progress, if standard error is a terminal. `describe` gets the seconds so far. */
export function progressLine(describe: (count: number, seconds: number) => string) {
  if (!process.stderr.isTTY) return undefined;
  const start = performance.now();
  let drawnAt = start;
  return (fraction: number | undefined, count: number) => {
    if (performance.now() - drawnAt < REDRAW_MS) return;
    drawnAt = performance.now();
    const share = fraction ?? 0;
    const bar = `[${'#'.repeat(WIDTH * share).padEnd(WIDTH)}] ${Math.floor(100 * share)}%  `;
    showStatus(`${fraction === undefined ? '' : bar}${describe(count, (drawnAt - start) / 1000)}`);
  };
}
