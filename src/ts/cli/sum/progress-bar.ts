const WIDTH = 24;
const REDRAW_MS = 100;

/** A line on standard error, if that is a terminal. While the fraction is unknown, it only counts. */
export function progressBar() {
  const start = performance.now();
  let drawnAt = start;
  const draw = (text: string) => process.stderr.write(`\r\x1b[K${text}`);
  return {
    show(fraction: number | undefined, bytes: number) {
      if (!process.stderr.isTTY || performance.now() - drawnAt < REDRAW_MS) return;
      drawnAt = performance.now();
      const share = fraction ?? 0;
      const bar = `[${'#'.repeat(WIDTH * share).padEnd(WIDTH)}] ${Math.floor(100 * share)}%  `;
      draw(
        `${fraction === undefined ? '' : bar}${Math.round(bytes / 1e6)} MB  ${Math.round(bytes / (drawnAt - start) / 1000)} MB/s`,
      );
    },
    clear() {
      if (drawnAt > start) draw('');
    },
  };
}
