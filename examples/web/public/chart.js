import { element } from './elements.js';

/** Draws `{ name, note?, value, text, className? }` as bars in a table, which a screen reader can read too. */
export function drawChart(table, rows) {
  const most = Math.max(...rows.map(({ value }) => value));
  table.hidden = rows.length === 0;
  table.tBodies[0].replaceChildren(
    ...rows.map(({ name, note = '', value, text, className = '' }) => {
      const bar = element('span', { className: 'bar' });
      bar.style.setProperty('--share', value / most);
      const heading = element('th', { scope: 'row' }, name, element('small', {}, note));
      return element('tr', { className }, heading, element('td', {}, bar, text));
    }),
  );
}
