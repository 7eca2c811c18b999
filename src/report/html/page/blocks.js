// A view for each type of block in the data.

function findingView({ tone, label, title, blocks }) {
  // Two differences may have the same example, and one picture of it is enough.
  const pictures = blocks.map(block => block.type === 'figure' && data.diagrams?.[block.batch][block.index]);
  const shown = blocks.filter((_, index) => !pictures[index] || pictures.indexOf(pictures[index]) === index);
  return html('article', { class: `finding ${tone}` }, html('h3', {}, badge(tone, label), ' ', title), viewsOf(shown));
}

function causesView({ items }) {
  return some(items, ({ kind, name, demand, excerpt }) => html('div', { class: 'cause' },
    html('p', {}, html('span', { class: 'kind' }, kind), ' ', html('strong', {}, name), demand),
    excerpt && excerptView(excerpt)), 12);
}

function whyList(steps) {
  return steps.length > 0 && html('ul', {}, steps.map(({ expression, value, bindings, note, place, causes }) => {
    const code = html('code', {}, expression || bindings.join(', '));
    const claim = expression ?
      [place ? placeLink(place, code) : code, ' is ', html('code', { class: 'value' }, value)] : ['for ', code];
    return html('li', {}, claim, note && `: ${note}`, whyList(causes));
  }));
}

function definitionsView({ items }) {
  return html('dl', {}, items.map(([name, text]) => [html('dt', {}, name), html('dd', {}, text)]));
}

function termsView({ items }) {
  return html('dl', { class: 'terms' }, items.map(({ name, place }) => {
    const code = place && codeOf(place.file);
    const { begin, end } = place ? code.rangeOf(place) : {};
    return [html('dt', {}, breakable(name)), html('dd', {}, place && html('pre', {}, code.coloured(begin, end)))];
  }));
}

function sharesView(shares) {
  const parts = shares.filter(share => share.count > 0).map(({ tone, count, label }) => {
    const part = html('span', { class: tone, title: `${count} ${label}` });
    part.style.flexGrow = count;
    return part;
  });
  return html('div', { class: 'shares', 'aria-hidden': true }, parts);
}

function coverageView({ items }) {
  return html('dl', { class: 'coverage' }, items.map(({ label, total, missing }) => {
    const covered = total - missing.length;
    const count = `${covered} of ${total}`;
    return [html('dt', {}, label), html('dd', {},
      sharesView([
        { tone: 'good', count: covered, label: 'covered' },
        { tone: 'neutral', count: missing.length, label: 'not covered' },
      ]),
      missing.length === 0 ? count : html('details', {},
        html('summary', {}, `${count}; what is not covered`), listingView({ text: missing.join('\n') })))];
  }));
}

const views = {
  bars: barsView,
  browser: browserView,
  causes: causesView,
  charts: chartsView,
  coverage: coverageView,
  definitions: definitionsView,
  edits: editsView,
  excerpt: excerptView,
  figure: figureView,
  finding: findingView,
  listing: listingView,
  mapping: mappingView,
  source: sourceView,
  table: tableView,
  terms: termsView,
  text: ({ text }) => html('p', {}, text),
  trace: traceView,
  why: ({ items }) => html('div', { class: 'why' }, whyList(items)),
};

function viewOf(block) {
  return views[block.type](block);
}

function viewsOf(blocks) {
  return blocks.map(viewOf);
}

