// Building elements. Strings become text nodes, never markup.

const data = JSON.parse(document.getElementById('data').textContent);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(2)) {
    if (child || child === 0) element.append(child);
  }
  return element;
}

// An attribute whose value is a function is a listener for the event of that name.
function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function setChildren(element, ...children) {
  element.replaceChildren();
  filled(element, {}, children);
}

function button(label, click, attributes = {}) {
  return html('button', { type: 'button', click, ...attributes }, label);
}

function toggle(label, onChange) {
  const element = button(label, () => {
    const isOn = element.getAttribute('aria-pressed') !== 'true';
    element.setAttribute('aria-pressed', isOn);
    onChange(isOn);
  }, { 'aria-pressed': false });
  return element;
}

// A sign goes with each tone, so that none is told by its colour alone.
const signs = { good: '✓', bad: '✕', open: '?', neutral: '•' };

function sign(tone) {
  return html('span', { class: `sign ${tone}`, 'aria-hidden': true }, signs[tone]);
}

function badge(tone, label) {
  return html('span', { class: `badge ${tone}` }, label);
}

// Lets a name such as everyVolumeHasPapers break between its words.
function breakable(name) {
  return name.split(/(?<=[a-z0-9])(?=[A-Z])|(?<=_|::)/).flatMap(word => [word, html('wbr')]);
}

function scroller(label, ...children) {
  return html('div', { class: 'scroller', role: 'group', 'aria-label': label }, ...children);
}

// Shows the first items, and more of them on request.
function some(items, view, first, attributes = {}) {
  const list = html('div', attributes);
  let count = 0;
  const showMore = step => {
    const views = items.slice(count, count + step).map(view);
    count += views.length;
    more.before(...views);
    more.textContent = `Show ${Math.min(items.length - count, 50)} more`;
    if (count === items.length) more.remove();
    return views[0];
  };
  const more = button('', () => {
    const next = showMore(50);
    next.tabIndex = -1;
    next.focus({ preventScroll: true });
  }, { class: 'more' });
  list.append(more);
  showMore(items.length === first + 1 ? first + 1 : first);
  return list;
}

// Calls `moveTo` with the position that a key leads to in a list.
function onListKey(event, position, count, moveTo) {
  const target = {
    ArrowDown: position + 1, ArrowRight: position + 1, ArrowUp: position - 1, ArrowLeft: position - 1,
    PageDown: position + 10, PageUp: position - 10, Home: 0, End: count - 1,
  }[event.key];
  if (target === undefined || count === 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  moveTo(Math.max(0, Math.min(count - 1, target)));
}

// Of a list's items only the current one is a stop for the Tab key.
function makeCurrent(item, previous) {
  previous?.setAttribute('tabindex', -1);
  previous?.removeAttribute('aria-current');
  item.setAttribute('tabindex', 0);
  item.setAttribute('aria-current', true);
}

// Scrolls the pane, and not the page as scrollIntoView would.
function reveal(item, pane, topMargin = 0) {
  const box = item.getBoundingClientRect();
  const frame = pane.getBoundingClientRect();
  const above = frame.top + topMargin - box.top;
  pane.scrollTop += above > 0 ? -above : Math.max(0, box.bottom - frame.top - pane.clientHeight);
}

