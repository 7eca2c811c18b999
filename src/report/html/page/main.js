// The frame of the page: the verdict, the contents and the sections.

function themeToggle() {
  const preference = matchMedia('(prefers-color-scheme: dark)');
  const apply = isDark => {
    document.documentElement.classList.toggle('dark', isDark);
    element.setAttribute('aria-pressed', isDark);
  };
  const element = toggle('Dark', apply);
  preference.addEventListener('change', () => apply(preference.matches));
  apply(preference.matches);
  return element;
}

function verdictView() {
  const [headline, ...remarks] = data.verdict;
  return html('header', { class: data.tone },
    html('p', { class: 'subject' }, html('code', {}, `specimen ${data.command}`),
      data.model && html('strong', {}, data.model), data.files.length > 0 && html('span', {}, data.files[0].name)),
    html('div', { class: 'verdict' }, sign(data.tone),
      html('div', {}, html('h1', {}, headline), remarks.map(remark => html('p', {}, remark)),
        data.shares.length > 0 && sharesView(data.shares))));
}

function idOf(section) {
  return section.title.toLowerCase().replaceAll(' ', '-');
}

function sectionView(section) {
  return html('section', { id: idOf(section) }, html('h2', {}, section.title), some(section.blocks, viewOf, 20));
}

document.getElementById('fallback').replaceWith(
  verdictView(),
  html('nav', { 'aria-label': 'Contents' },
    html('div', {}, data.sections.map(section => html('a', { href: `#${idOf(section)}` }, section.title))),
    themeToggle()),
  html('main', {}, data.sections.map(sectionView)),
  html('footer', {}, `Written by Specimen ${data.version}.`));
