// A diagram, with the script that builds what it shows.

function saveAs(name, text) {
  const address = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  html('a', { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

function figureView({ batch, index, script }) {
  const text = data.diagrams?.[batch][index];
  const listing = html('div');
  const showScript = isOn => setChildren(listing, isOn && scriptView(script));
  if (!text) {
    showScript(script);
    return html('div', {}, html('p', {}, `The diagrams could not be drawn: ${data.drawingFailure}.`), listing);
  }
  // Specimen wrote this markup, and escaped the names and values in it.
  const picture = new DOMParser().parseFromString(text, 'image/svg+xml').documentElement;
  const canvas = html('div', { class: 'canvas' }, picture);
  // Below this the letters are too small to read, and scrolling is better.
  picture.style.minWidth = `${picture.getAttribute('width') * 0.55}px`;
  const zoom = toggle('Full size', isOn => canvas.classList.toggle('full', isOn));
  new ResizeObserver(() => { zoom.hidden = canvas.clientWidth >= picture.getAttribute('width'); }).observe(canvas);
  return html('figure', {}, canvas,
    html('div', { class: 'tools' }, zoom, script && toggle('Script', showScript),
      button('Save SVG', () => saveAs('diagram.svg', text))),
    listing);
}

