// Histograms and bars. A bar is a pair of its label and its count.

function barOf(count, bars, side) {
  const bar = html('span', { class: count > 0 ? 'bar' : 'bar empty' });
  bar.style[side] = `${100 * count / bars.reduce((top, [, each]) => Math.max(top, each), 1)}%`;
  return bar;
}

function barsView({ bars }) {
  return html('dl', { class: 'bars' }, bars.map(([label, count]) => [
    html('dt', {}, breakable(label)),
    html('dd', {}, html('span', { class: 'count' }, count.toLocaleString('en')),
      html('span', { class: 'track' }, barOf(count, bars, 'width'))),
  ]));
}

function chartView({ name, range, remark, bars }) {
  const words = ([label, count]) => `${label}: ${count.toLocaleString('en')}`;
  const ends = bars.length > 4 ? [bars[0][0].split(' to ')[0], bars.at(-1)[0].split(' to ').at(-1)] : null;
  return html('div', { class: 'chart' },
    html('h3', {}, html('span', {}, breakable(name)), html('small', {}, remark)),
    bars.length > 0 && html('div', { class: 'columns', role: 'img', 'aria-label': bars.map(words).join(', ') },
      bars.map(bar => html('span', { title: words(bar) }, barOf(bar[1], bars, 'height')))),
    html('div', { class: ends ? 'axis ends' : 'axis', 'aria-hidden': true },
      (ends ?? bars.map(([label]) => label)).map(label => html('span', {}, label))),
    html('p', {}, range));
}

function chartsView({ items }) {
  return some(items, chartView, 60, { class: 'charts' });
}
