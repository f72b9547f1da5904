// Charts as SVG, by Vega-Lite.

const COLORS = {
  hashlanes: '#1565c0',
  'WebAssembly or JavaScript peer': '#9e9e9e',
  'native peer': '#e08a00',
};

function kindOf(name) {
  if (/native|node:crypto/.test(name)) return 'native peer';
  return name.startsWith('hashlanes') || !/^@|wasm|sodium|^argon2id$/.test(name)
    ? 'hashlanes'
    : 'WebAssembly or JavaScript peer';
}

/** Labelled bars for `{ panel, name, value }`, with a panel for each `panel`. */
export async function barChart(bars, { title, unit, order, columns = 2 }) {
  const [{ compile }, { parse, View }] = await Promise.all([import('vega-lite'), import('vega')]);
  const sign = order === 'ascending' ? 1 : -1;
  const sorted = bars
    .map((bar) => ({ ...bar, kind: kindOf(bar.name) }))
    .sort((a, b) => sign * (a.value - b.value));
  const color = {
    field: 'kind',
    title: null,
    scale: { domain: Object.keys(COLORS), range: Object.values(COLORS) },
  };
  const panelOf = (panel) => ({
    title: { text: panel, fontSize: 12 },
    data: { values: sorted.filter((bar) => bar.panel === panel) },
    width: columns > 1 ? 240 : 520,
    height: { step: 17 },
    encoding: {
      y: { field: 'name', title: null, sort: null },
      x: { field: 'value', type: 'quantitative', title: unit },
    },
    layer: [
      { mark: 'bar', encoding: { color } },
      {
        mark: { type: 'text', align: 'left', dx: 3, fontSize: 10 },
        encoding: { text: { field: 'value', format: ',.0f' } },
      },
    ],
  });
  const { spec } = compile({
    title: { text: title, anchor: 'start', fontSize: 14 },
    concat: [...new Set(bars.map(({ panel }) => panel))].map(panelOf),
    columns,
    resolve: { scale: { x: 'shared' } },
    config: {
      legend: { orient: 'bottom', labelLimit: 300 },
      view: { stroke: null },
      axisY: { labelLimit: 300 },
    },
  });
  return new View(parse(spec), { renderer: 'none' }).toSVG();
}
