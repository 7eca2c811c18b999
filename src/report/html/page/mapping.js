// The class mapping: source classes on the left, target classes on the right, and a curve where one leads to the other.

function mappingGraph({ classes, unreached }) {
  const targets = new Map();
  const targetOf = (values, isReached) => {
    const key = JSON.stringify(values);
    const number = targets.size + 1;
    if (!targets.has(key)) targets.set(key, { number, name: `T${number}`, values, partners: [], isReached });
    return targets.get(key);
  };
  const sources = classes.map(row =>
    ({ values: row.source, partners: row.targets.map(values => targetOf(values, true)), isReached: true }));
  // Few curves cross if each source is at the height of its targets.
  const heightOf = ({ partners }) => partners.reduce((sum, target) => sum + target.number, 0) / partners.length;
  sources.sort((one, other) => heightOf(one) - heightOf(other));
  sources.forEach((source, index) => {
    source.name = `S${index + 1}`;
    for (const target of source.partners) target.partners.push(source);
  });
  for (const values of unreached) targetOf(values, false);
  return [sources, [...targets.values()]];
}

function mappingView(block) {
  const [sources, targets] = mappingGraph(block);
  const count = Math.max(sources.length, targets.length);
  if (count === 0) return html('p', { class: 'empty' }, 'No class is known.');
  const nodes = [...sources, ...targets];
  // Both sides are spread over the table's rows, which are equally high.
  for (const side of [sources, targets]) {
    side.forEach((node, index) => { node.row = Math.floor((index + 0.5) * count / side.length); });
  }
  const curves = sources.flatMap(source => source.partners.map(target => {
    const [from, to] = [source.row + 0.5, target.row + 0.5];
    return { ends: [source, target], element: svg('path', { d: `M0 ${from}C50 ${from} 50 ${to} 100 ${to}` }) };
  }));
  const highlight = chosen => {
    for (const { ends, element } of curves) element.classList.toggle('lit', ends.includes(chosen));
    for (const node of nodes) {
      for (const cell of node.cells) cell.classList.toggle('lit', node === chosen || node.partners.includes(chosen));
    }
  };
  const choose = node => {
    makeCurrent(node.label, table.querySelector('[tabindex="0"]'));
    node.label.focus();
  };
  for (const [position, node] of nodes.entries()) {
    const partners = node.partners.map(partner => partner.name).join(', ') || 'none';
    node.label = html('th', {
      scope: 'row', tabindex: position === 0 ? 0 : -1, 'aria-label': `${node.name}, joined to ${partners}`,
      focus: () => highlight(node), blur: () => highlight(null),
      keydown: event => onListKey(event, position, nodes.length, next => choose(nodes[next])),
    }, node.name);
    const values = node.values.map(value => valueCell(value));
    node.cells = position < sources.length ? [...values, node.label] : [node.label, ...values];
    for (const cell of node.cells) {
      filled(cell, {
        class: node.isReached ? 'node' : 'node unreached', click: () => choose(node), mouseenter: () => highlight(node),
      }, []);
    }
  }
  const cellsIn = (side, terms) => {
    const byRow = new Map(side.map(node => [node.row, node.cells]));
    return row => byRow.get(row) ?? html('td', { colspan: terms.length + 1 });
  };
  const [left, right] = [cellsIn(sources, block.sourceTerms), cellsIn(targets, block.targetTerms)];
  const between = html('td', { class: 'curves', rowspan: count },
    svg('svg', { viewBox: `0 0 100 ${count}`, preserveAspectRatio: 'none', 'aria-hidden': true },
      curves.map(curve => curve.element)));
  const headings = terms => terms.map(term => html('th', { scope: 'col' }, breakable(term)));
  const side = (name, terms) => html('th', { class: 'side', scope: 'colgroup', colspan: terms.length + 1 }, name);
  const table = html('table', { class: 'mapping', mouseleave: () => highlight(null) },
    html('thead', {},
      html('tr', {}, side('Source classes', block.sourceTerms), html('td'), side('Target classes', block.targetTerms)),
      html('tr', {}, headings(block.sourceTerms), html('td', { colspan: 3 }), headings(block.targetTerms))),
    html('tbody', {}, range(0, count - 1).map(row => html('tr', {}, left(row), row === 0 && between, right(row)))));
  return html('figure', {}, scroller('Class mapping', table),
    block.unreached.length > 0 && html('figcaption', {}, 'No source reaches a class with a dashed border.'));
}

