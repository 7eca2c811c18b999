// Tables: plain ones, and those that can be filtered and sorted and show a detail for each row.

const rowsAtOnce = 500;
const mostChoices = 30;
const collator = new Intl.Collator('en', { numeric: true });

const isNumber = text => /^-?\d+(\.\d+)?$/.test(text);

function compareCells(one, other) {
  return isNumber(one) && isNumber(other) ? Number(one) - Number(other) : collator.compare(one, other);
}

function columnKinds(headings, rows) {
  return headings.map((_, column) => {
    const values = rows.map(row => row[column]).filter(value => value !== '-');
    if (column > 0 && values.length > 0 && values.every(isNumber)) return 'numeric';
    return values.some(value => value.length > 40) ? 'wordy' : null;
  });
}

function valueCell(text, kind, ...before) {
  const isTruth = text === 'true' || text === 'false';
  return html('td', { class: kind }, before, isTruth ? html('span', { class: `is-${text}` }, text) : text);
}

function tableView({ rows: [headings, ...rows] }) {
  const kinds = columnKinds(headings, rows);
  return scroller('Table', html('table', {},
    html('thead', {}, html('tr', {}, headings.map((name, column) =>
      html('th', { scope: 'col', class: kinds[column] }, breakable(name))))),
    html('tbody', {}, rows.map(row => html('tr', {}, row.map((cell, column) => valueCell(cell, kinds[column])))))));
}

function detailView({ title, summary, blocks }, values = null) {
  return html('div', { class: 'detail' },
    html('div', { class: 'caption' }, html('h3', {}, title), ' ', values ?? summary), viewsOf(blocks));
}

class Browser {
  constructor({ noun, rows: [headings, ...rows], details, tests }) {
    Object.assign(this, { noun, headings, rows, details });
    this.kinds = columnKinds(headings, rows);
    this.hasTones = details.some(detail => detail.tone !== 'neutral');
    this.order = null;
    this.current = Math.max(0, details.findIndex(detail => detail.tone === 'bad'));
    this.showsAll = false;
    this.matrix = tests && new Matrix(tests, this);
    this.search = html('input', {
      type: 'search', placeholder: `Filter the ${noun}`, 'aria-label': `Filter the ${noun}`, input: () => this.update(),
    });
    this.count = html('span', { class: 'count', role: 'status' });
    this.choosers = headings.map((_, column) => this.chooserOf(column));
    this.body = html('tbody', { keydown: event => this.onKey(event, true) });
    this.head = html('thead', {}, html('tr', {}, headings.map((_, column) => this.headingOf(column))));
    this.pane = html('div', { class: 'scroller rows' }, html('table', { 'aria-label': noun }, this.head, this.body));
    this.detail = html('div');
    const showAll = toggle('Show all', isOn => {
      this.showsAll = isOn;
      this.showDetail();
    });
    this.element = html('div', { class: 'browser' }, this.matrix?.element,
      rows.length > 1 && html('div', { class: 'toolbar' }, this.search, this.count, showAll),
      html('div', { class: tests && 'beside wide-first' }, this.pane, this.detail));
    this.update();
  }

  chooserOf(column) {
    const values = [...new Set(this.rows.map(row => row[column]))].sort(compareCells);
    const namesTheRows = column === 0 && values.length === this.rows.length;
    if (values.length < 2 || values.length > mostChoices || namesTheRows) return null;
    return html('select', { 'aria-label': `Filter by ${this.headings[column]}`, change: () => this.update() },
      html('option', { value: '' }, 'any'), values.map(value => html('option', { value }, value)));
  }

  headingOf(column) {
    const heading = html('th', { scope: 'col', class: this.kinds[column] },
      button(breakable(this.headings[column]), () => {
        const direction = this.order?.column === column ? -this.order.direction : 1;
        this.order = { column, direction };
        this.head.querySelector('[aria-sort]')?.removeAttribute('aria-sort');
        heading.setAttribute('aria-sort', direction > 0 ? 'ascending' : 'descending');
        this.update();
      }, { class: 'sorter', title: 'Sort by this column' }), this.choosers[column]);
    return heading;
  }

  // A word is sought in every cell, and `heading=value` in one.
  testOf(word) {
    const [name, ...value] = word.split('=');
    const column = value.length > 0 ? this.headings.findIndex(heading => heading.toLowerCase() === name) : -1;
    if (column >= 0) return row => row[column].toLowerCase() === value.join('=');
    return row => row.some(cell => cell.toLowerCase().includes(word));
  }

  update() {
    const tests = this.search.value.toLowerCase().split(/\s+/).filter(Boolean).map(word => this.testOf(word));
    this.choosers.forEach((chooser, column) => {
      if (chooser?.selectedIndex > 0) tests.push(row => row[column] === chooser.value);
    });
    this.visible = [...this.rows.keys()].filter(index => tests.every(test => test(this.rows[index])));
    if (this.order) {
      const { column, direction } = this.order;
      this.visible.sort((one, other) => direction * compareCells(this.rows[one][column], this.rows[other][column]));
    }
    const share = this.visible.length < this.rows.length ? `${this.visible.length} of ` : '';
    this.count.textContent = `${share}${this.rows.length} ${this.noun}`;
    this.body.replaceChildren();
    this.elements = [];
    this.addRows(rowsAtOnce);
    this.matrix?.update();
    this.select(Math.max(0, this.visible.indexOf(this.current)));
    if (this.showsAll) this.showDetail();
  }

  addRows(limit) {
    this.body.querySelector('.more')?.closest('tr').remove();
    for (const position of range(this.elements.length, Math.min(limit, this.visible.length) - 1)) {
      const index = this.visible[position];
      const cells = this.rows[index].map((cell, column) =>
        valueCell(cell, this.kinds[column], column === 0 && this.hasTones && sign(this.details[index].tone)));
      this.elements.push(html('tr', { tabindex: -1, click: () => this.select(position, true) }, cells));
      this.body.append(this.elements.at(-1));
    }
    const count = this.elements.length;
    if (count === this.visible.length) return;
    this.body.append(html('tr', {}, html('td', { colspan: this.headings.length },
      button('Show more', () => this.select(count, true), { class: 'more' }))));
  }

  onKey(event, takesFocus) {
    onListKey(event, this.visible.indexOf(this.current), this.visible.length,
      position => this.select(position, takesFocus));
  }

  select(position, takesFocus = false) {
    if (this.visible.length === 0) {
      setChildren(this.detail, html('p', { class: 'empty' }, `None of the ${this.noun} matches.`));
      return;
    }
    if (position >= this.elements.length) this.addRows(position + rowsAtOnce);
    const row = this.elements[position];
    this.current = this.visible[position];
    makeCurrent(row, this.body.querySelector('[aria-current]'));
    if (takesFocus) row.focus({ preventScroll: true });
    queueMicrotask(() => reveal(row, this.pane, this.head.offsetHeight));
    this.matrix?.select(position);
    if (!this.showsAll) this.showDetail();
  }

  showDetail() {
    if (this.visible.length === 0) return;
    // Away from its row, a detail has to say what the row does.
    const card = index => detailView(this.details[index],
      this.headings.map((heading, column) => `${heading}\u00a0=\u00a0${this.rows[index][column]}`).slice(1).join(', '));
    setChildren(this.detail,
      this.showsAll ? some(this.visible, card, 12, { class: 'gallery' }) : detailView(this.details[this.current]));
  }
}

function browserView(block) {
  return block.details.length === 1 && block.rows[0].length <= 2 ?
    detailView(block.details[0]) : new Browser(block).element;
}

