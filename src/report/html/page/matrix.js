// The kill matrix: a column for each mutant that the table shows, and a row for each test.

const matrixWidth = 940;
const labelHeight = 132;
const groupGap = 5;

function clipped(text, most) {
  const letters = [...text];
  return letters.length <= most ? text : `…${letters.slice(1 - most).join('')}`;
}

class Matrix {
  constructor(tests, browser) {
    this.tests = tests;
    this.browser = browser;
    this.rowHeight = tests.length > 30 ? 11 : 15;
    this.top = labelHeight + 22;
    this.height = this.top + tests.length * this.rowHeight + 3;
    this.pane = html('div', {
      class: 'scroller', tabindex: 0, role: 'group', 'aria-label': 'Kill matrix; the arrow keys choose a mutant',
      keydown: event => browser.onKey(event, false),
    });
    const labels = tests.map((test, row) => [test, this.top + (row + 0.75) * this.rowHeight]);
    labels.unshift(['outcome', labelHeight + 11]);
    const width = 14 + 6.2 * Math.min(24, labels.reduce((most, [text]) => Math.max(most, text.length), 0));
    const names = svg('svg', { width, height: this.height }, labels.map(([text, y]) =>
      svg('text', { x: width - 8, y, 'text-anchor': 'end' }, svg('title', {}, text), clipped(text, 24))));
    const keys = data.shares.map(({ tone, label }) => html('span', {},
      svg('svg', { width: 12, height: 14 },
        svg('path', { class: `outcome ${tone}`, d: outcomeShape(tone, 1, 0, 10) })), label));
    this.element = html('figure', { class: 'matrix' }, html('div', { class: 'plot' }, names, this.pane),
      html('figcaption', {}, html('span', {}, 'A column is a mutant, and a filled cell a test that kills it.'), keys));
  }

  // Gives the runs of mutants that belong to one constraint.
  layOut(mutants) {
    const groups = [];
    mutants.forEach(({ group }, position) => {
      if (groups.at(-1)?.name !== group) groups.push({ name: group, first: position, count: 0 });
      groups.at(-1).count++;
    });
    this.step = Math.max(5, Math.min(15, Math.floor((matrixWidth - groups.length * groupGap * 2) / mutants.length)));
    this.lefts = [];
    let left = 2;
    for (const group of groups) {
      group.left = left;
      for (let column = 0; column < group.count; column++) this.lefts.push(left + column * this.step);
      left += Math.max(group.count * this.step + groupGap, 17);
    }
    this.width = left + labelHeight;
    return groups;
  }

  update() {
    const mutants = this.browser.visible.map(index => this.browser.details[index]);
    const groups = this.layOut(mutants);
    const { step, rowHeight, top } = this;
    const cell = (position, row) =>
      `M${this.lefts[position]} ${top + row * rowHeight}h${step - 1}v${rowHeight - 1}h${1 - step}z`;
    const outcomes = tone => mutants.map((mutant, position) =>
      mutant.tone === tone ? outcomeShape(tone, this.lefts[position], labelHeight, step - 1) : '').join('');
    const columns = tone => mutants.map((mutant, position) => mutant.tone === tone ?
      `M${this.lefts[position]} ${top}h${step - 1}V${this.height - 4}h${1 - step}z` : '').join('');
    this.cursor = svg('rect',
      { class: 'cursor', y: labelHeight - 2, width: step + 1, height: this.height - labelHeight });
    const picture = svg('svg', { width: this.width, height: this.height, click: event => this.onClick(event) },
      groups.map(({ name, left, count }) => svg('text', {
        transform: `translate(${left + Math.min(count * step, 20) / 2 + 2} ${labelHeight - 7}) rotate(-40)`,
      }, svg('title', {}, name), clipped(name, 28))),
      tonesByWeight.map(tone => [
        svg('path', { class: `column ${tone}`, d: columns(tone) }),
        svg('path', { class: `outcome ${tone}`, d: outcomes(tone) }),
      ]),
      svg('path', {
        class: 'kills',
        d: mutants.flatMap(({ killers }, position) => killers.map(row => cell(position, row))).join(''),
      }),
      mutants.length > 0 && this.cursor);
    setChildren(this.pane, picture);
  }

  onClick(event) {
    const x = event.clientX - event.currentTarget.getBoundingClientRect().left;
    const position = this.lefts.findLastIndex(left => left <= x);
    if (position >= 0) this.browser.select(position);
  }

  select(position) {
    const left = this.lefts[position];
    this.cursor.setAttribute('x', left - 1);
    const { scrollLeft, clientWidth } = this.pane;
    if (left < scrollLeft || left + this.step > scrollLeft + clientWidth) this.pane.scrollLeft = left - clientWidth / 2;
  }
}

// The outcomes differ in height as well as in colour.
function outcomeShape(tone, left, top, width) {
  const height = { bad: 14, open: 10, good: 6, neutral: 2 }[tone];
  return `M${left} ${top + 14}h${width}v${-height}h${-width}z`;
}

