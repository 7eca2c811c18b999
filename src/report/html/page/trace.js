// A trace: its calls on one side, and the state after the chosen one on the other.

function traceView({ notes, steps, opening }) {
  const last = steps.length - 1;
  let current = 0;
  const items = steps.map((step, index) => html('li', { tabindex: -1, click: () => show(index, true) },
    html('span', { class: 'number' }, index), html('code', {}, step.title),
    step.summary && badge(step.tone, step.summary)));
  const list = html('ol', {
    class: 'steps', 'aria-label': 'Steps',
    keydown: event => onListKey(event, current, steps.length, index => show(index, true)),
  }, items);
  const previous = button('← Previous', () => show(Math.max(0, current - 1)));
  const next = button('Next →', () => show(Math.min(last, current + 1)));
  const slider = html('input',
    { type: 'range', min: 0, max: last, 'aria-label': 'Step', input: () => show(Number(slider.value)) });
  const position = html('span', { class: 'count', role: 'status' });
  const state = html('div', { class: 'state' });
  const effect = html('div', { class: 'effect' });

  function show(index, takesFocus = false) {
    const step = steps[index];
    makeCurrent(items[index], items[current]);
    current = index;
    if (takesFocus) items[index].focus({ preventScroll: true });
    reveal(items[index], list);
    slider.value = index;
    // A disabled button would lose the focus.
    previous.setAttribute('aria-disabled', index === 0);
    next.setAttribute('aria-disabled', index === last);
    position.textContent = `step ${index} of ${last}`;
    // A finding goes below the diagram, which then stays in place from step to step.
    const isFinding = block => block.type === 'finding';
    setChildren(state, viewOf(step.figure), viewsOf(step.blocks.filter(isFinding)));
    setChildren(effect,
      step.blocks.filter(isFinding).map(({ tone, label, title }) => html('p', {}, badge(tone, label), ' ', title)),
      viewsOf(step.blocks.filter(block => !isFinding(block))),
      step.fireable && html('p', {}, step.fireable.length > 0 ?
        `Can fire next: ${step.fireable.join(', ')}.` : 'Nothing can fire.'));
  }

  show(opening);
  queueMicrotask(() => reveal(items[current], list));
  return html('div', { class: 'trace' }, notes.length > 0 && html('p', {}, notes.join(' ')),
    html('div', { class: 'toolbar' }, previous, next, slider, position),
    html('div', { class: 'beside' }, list, effect), state);
}

