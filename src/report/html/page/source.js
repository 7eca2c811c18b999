// The whole source, with everything that the report says of it.

const sourceWindow = 1500;
const tonesByWeight = ['bad', 'open', 'neutral', 'good'];

// Set by the view, of which a page has one.
let showInSource;

function marksByLine(file) {
  const marks = data.marks.filter(mark => mark.place.file === file);
  marks.sort((one, other) => tonesByWeight.indexOf(one.tone) - tonesByWeight.indexOf(other.tone));
  return groupsOf(marks, mark => mark.place.from[0]);
}

function chipsOf(marks) {
  return tonesByWeight.map(tone => {
    const own = marks.filter(mark => mark.tone === tone);
    return own.length > 0 && badge(tone, own[0].edit ? `${own.length} ${own[0].label}` : signs[tone]);
  });
}

function annotated(line, marks) {
  const notes = html('div', { class: 'notes', hidden: '' });
  const labels = [...new Set(marks.map(mark => mark.label))];
  const opener = button(chipsOf(marks), () => {
    notes.hidden = !notes.hidden;
    opener.setAttribute('aria-expanded', !notes.hidden);
    setChildren(notes, marks[0].edit ?
      editsView({ items: marks.map(mark => mark.edit) }) : labels.map(text => html('p', {}, text)));
  }, { class: 'chips', 'aria-expanded': false, title: labels.join('\n') });
  line.append(opener);
  return [line, notes];
}

function sourceView() {
  const pane = html('div', { class: 'code source', tabindex: 0, role: 'group', 'aria-label': 'Source text' });
  const chooser = html('select', { 'aria-label': 'File', change: () => showFile(Number(chooser.value)) },
    data.files.map((file, index) => html('option', { value: index }, file.name)));
  const next = button('Next highlight', () => {
    const lines = highlightedLines();
    goTo(lines.find(line => line > shown.line) ?? lines[0]);
  });
  const shown = { file: 0,  line: 0, marks: new Map(), elements: new Map() };

  // Of mutants, those that need no attention are counted in the margin but not highlighted.
  const isHighlighted = mark => !mark.edit || mark.tone === 'bad' || mark.tone === 'open';
  const highlightedLines = () => [...shown.marks].filter(([, marks]) => marks.some(isHighlighted))
    .map(([line]) => line).sort((one, other) => one - other);

  function showAround(centre) {
    const code = codeOf(shown.file);
    const count = code.starts.length;
    const first = Math.max(1, Math.min(centre - sourceWindow / 2, count - sourceWindow + 1));
    const last = Math.min(count, first + sourceWindow - 1);
    const ranges = [...shown.marks.values()].flat().filter(isHighlighted)
      .map(mark => code.rangeOf(mark.place, mark.tone));
    shown.elements = new Map(range(first, last).map(line => [line, codeLine(line, code.highlighted(line, ranges))]));
    setChildren(pane,
      first > 1 && button('Earlier lines', () => goTo(first - 1), { class: 'more' }),
      [...shown.elements].map(([line, element]) =>
        shown.marks.has(line) ? annotated(element, shown.marks.get(line)) : element),
      last < count && button('Later lines', () => goTo(last + 1), { class: 'more' }));
  }

  function scrollToLine(line) {
    if (!shown.elements.has(line)) showAround(line);
    const element = shown.elements.get(line);
    pane.scrollTop = element.offsetTop - pane.clientHeight / 3;
    return element;
  }

  function goTo(line) {
    pane.querySelector('.target')?.classList.remove('target');
    shown.line = line;
    scrollToLine(line).classList.add('target');
    if (document.activeElement !== next) pane.focus({ preventScroll: true });
  }

  function showFile(file) {
    Object.assign(shown, { file, line: 0, marks: marksByLine(file), elements: new Map() });
    chooser.value = file;
    const lines = highlightedLines();
    next.hidden = lines.length === 0;
    scrollToLine(Math.min(lines[0] ?? 1, codeOf(file).starts.length));
  }

  showInSource = place => {
    if (place.file !== shown.file) showFile(place.file);
    goTo(Math.min(place.from[0], codeOf(place.file).starts.length));
    // This leaves a step in the history, so that Back returns to the finding.
    location.hash = 'source';
    pane.closest('section').scrollIntoView();
    pane.focus({ preventScroll: true });
  };
  // The pane can be scrolled only once it is on the page.
  queueMicrotask(() => showFile(0));
  return html('div', {}, html('div', { class: 'toolbar' }, chooser, next), pane);
}

