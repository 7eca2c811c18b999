// Source text with colours and highlights, and excerpts of it.

const keywords = `abstract aggregation and association associationclass attributes begin between body class composition
  constraints context declare def derive derived destroy do else end endif endpackage enum existential fire fireable
  for from globals if implies in init insert into inv let marking model net new not operations or ordered out package
  place post pre role self then to token transition type violates xor`.split(/\s+/).join('|');

// The groups of each pattern are these kinds of token.
const tokenKinds = ['', 'comment', 'string', 'literal', 'keyword'];
const languages = {
  xml: /(<!--[^]*?-->)|("[^"]*")|(&\w+;)|(<[/?]?[\w:.-]+|[/?]?>)/g,
  properties: /(^[ \t]*(?:#|--).*)|('[^'\n]*')|(\b\d+(?:\.\d+)?\b)|(^\[.*\])/gm,
  ocl: new RegExp(String.raw`(--.*|//.*|/\*[^]*?\*/)|('(?:[^'\\\n]|\\.)*')` +
    String.raw`|\b(\d+(?:\.\d+)?|true|false|null|invalid)\b|\b(?<![.>])(${keywords})\b`, 'g'),
};

class Code {
  constructor(name, text) {
    this.name = name;
    this.text = text;
    this.starts = [0];
    for (const end of text.matchAll(/\n(?!$)/g)) this.starts.push(end.index + 1);
    this.kinds = new Uint8Array(text.length);
    const language = /^\s*</.test(text) ? 'xml' : name.endsWith('.properties') ? 'properties' : 'ocl';
    for (const token of text.matchAll(languages[language])) {
      const kind = token.findIndex((group, index) => index > 0 && group !== undefined);
      this.kinds.fill(kind, token.index, token.index + token[0].length);
    }
  }

  endOf(line) {
    return line < this.starts.length ? this.starts[line] - 1 : this.text.length - (this.text.endsWith('\n') ? 1 : 0);
  }

  // Lines and columns count from 1, and columns count code points.
  offsetOf([line, column]) {
    let offset = this.starts[line - 1] ?? this.text.length;
    for (let count = 1; count < column; count++) offset += this.text.codePointAt(offset) > 0xffff ? 2 : 1;
    return offset;
  }

  rangeOf(place, tone) {
    return { begin: this.offsetOf(place.from), end: this.offsetOf(place.to), tone };
  }

  indentOf(line) {
    const indent = this.text.slice(this.starts[line - 1], this.endOf(line)).search(/\S/);
    return indent < 0 ? Infinity : indent;
  }

  coloured(begin, end) {
    const nodes = [];
    for (let from = begin, to = begin; from < end; from = to) {
      while (to < end && this.kinds[to] === this.kinds[from]) to++;
      const text = this.text.slice(from, to);
      nodes.push(this.kinds[from] ? html('span', { class: tokenKinds[this.kinds[from]] }, text) : text);
    }
    return nodes;
  }

  // Where ranges overlap, the first of them wins. Indentation is not highlighted.
  highlighted(line, ranges, outdent = 0) {
    const end = this.endOf(line);
    const begin = Math.min(end, this.starts[line - 1] + outdent);
    const first = Math.min(end, this.starts[line - 1] + this.indentOf(line));
    const near = ranges.filter(range => range.begin < end && range.end > first);
    const nodes = this.coloured(begin, first);
    const toneAt = offset => near.find(range => range.begin <= offset && offset < range.end)?.tone;
    for (let from = first, to = first; from < end; from = to) {
      const tone = toneAt(from);
      while (to < end && toneAt(to) === tone) to++;
      nodes.push(...(tone ? [html('mark', { class: tone }, this.coloured(from, to))] : this.coloured(from, to)));
    }
    return nodes;
  }
}

const codes = new Map();

function codeOf(file) {
  if (!codes.has(file)) codes.set(file, new Code(data.files[file].name, data.files[file].text));
  return codes.get(file);
}

function codeLine(number, nodes) {
  return html('div', { class: 'line' }, html('span', { class: 'number' }, number), html('code', {}, nodes));
}

function range(first, last) {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}

function linesOf(place, most) {
  const [first] = place.from;
  const last = Math.min(place.to[0] - (place.to[1] === 1 && place.to[0] > first ? 1 : 0), first + most - 1);
  return range(first, last);
}

function placeLink(place, label = `${data.files[place.file].name}:${place.from[0]}`) {
  return button(label, () => showInSource(place), { class: 'link', title: 'Show this in the source' });
}

function leastIndent(code, lines) {
  return Math.min(...lines.map(line => code.indentOf(line)), 200);
}

// With the first few lines that are indented below the opening one, which are the rest of a constraint.
// A gap of a few lines is filled, and a wider one is left.
function excerptLines(code, places, context) {
  const wanted = places.flatMap(place => linesOf(place, 12));
  if (context.file === places[0].file) {
    const [opening] = context.from;
    wanted.push(opening);
    for (const line of range(opening + 1, Math.min(opening + 7, code.starts.length))) {
      if (code.indentOf(line) <= code.indentOf(opening) || code.indentOf(line) === Infinity) break;
      wanted.push(line);
    }
  }
  const lines = [];
  for (const line of [...new Set(wanted)].sort((one, other) => one - other)) {
    const last = lines.at(-1) ?? -Infinity;
    lines.push(...(line - last <= 4 ? range(last + 1, line) : [line]));
  }
  return lines;
}

function groupsOf(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}

function excerptView({ places, context, tone }) {
  return html('div', {}, [...groupsOf(places.filter(Boolean), place => place.file)].map(([file, own]) => {
    const code = codeOf(file);
    const lines = excerptLines(code, own, context ?? own[0]);
    const ranges = own.map(place => code.rangeOf(place, tone));
    const outdent = leastIndent(code, lines);
    return html('div', { class: 'code excerpt' }, placeLink(own[0]), lines.map((line, index) => [
      index > 0 && lines[index - 1] < line - 1 && codeLine('⋮', []),
      codeLine(line, code.highlighted(line, ranges, outdent)),
    ]));
  }));
}

// The lines as one mutant has them.
function editedLines(code, lines, { place, replacement, caption }, outdent) {
  const old = code.rangeOf(place);
  const before = code.text.slice(code.starts[lines[0] - 1], old.begin);
  const edited = new Code(code.name, before + replacement + code.text.slice(old.end, code.endOf(lines.at(-1))));
  const added = { begin: before.length, end: before.length + replacement.length, tone: 'inserted' };
  const elements = range(1, edited.starts.length).map(line =>
    codeLine('+', edited.highlighted(line, [added], Math.min(outdent, edited.indentOf(line)))));
  elements[0].append(html('span', { class: 'aside' }, caption));
  return elements;
}

// Mutants of the same lines share one copy of the original.
function editsView({ items }) {
  const keyOf = ({ place }) => `${place.file} ${linesOf(place, Infinity)}`;
  return html('div', {}, [...groupsOf(items, keyOf).values()].map(edits => {
    const { place } = edits[0];
    const code = codeOf(place.file);
    const lines = linesOf(place, Infinity);
    const outdent = leastIndent(code, lines);
    const removed = edits.map(edit => code.rangeOf(edit.place, 'removed'));
    const original = lines.map(line => codeLine('−', code.highlighted(line, removed, outdent)));
    original[0].append(html('span', { class: 'aside' }, placeLink(place)));
    return html('div', { class: 'code edit' }, original,
      some(edits, edit => html('div', {}, editedLines(code, lines, edit, outdent)), 8));
  }));
}

function listingView({ text }) {
  return html('pre', { class: 'code listing' }, text.trimEnd());
}

function scriptView(text) {
  return html('pre', { class: 'code listing' }, new Code('', text).coloured(0, text.trimEnd().length));
}

