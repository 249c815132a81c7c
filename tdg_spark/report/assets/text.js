// A note's text, with its spans marked.

class NoteText {
  constructor(onChoose) {
    this.element = byId("text");
    this.element.addEventListener("click", ({ target }) => {
      if (!this.spanAt.has(target)) return;
      // The evidence above changes its height, and the words should stay under the pointer.
      const before = target.getBoundingClientRect().top;
      onChoose(this.spanAt.get(target));
      this.element.scrollTop += target.getBoundingClientRect().top - before;
      this.reveal(target);
    });
  }

  show(note) {
    // Old Macs ended lines with a bare CR, at which a browser does not break.
    const text = note.text.replace(/\r(?!\n)/g, "\n");
    this.marks = new Map(note.spans.map((span) => [span, []]));
    this.spanAt = new Map();
    this.lit = [];
    const parts = pieces(note).map(({ start, end, spans }) =>
      spans.length ? this.marked(text.slice(start, end), spans) : text.slice(start, end),
    );
    fill(this.element, parts).scrollTop = 0;
  }

  /** Where spans overlap, the one that starts last is on top. */
  marked(words, spans) {
    const top = spans.at(-1);
    const mark = html("mark", { class: spanClasses(top) }, words);
    if (top.value) mark.title = top.value;
    for (const span of spans) this.marks.get(span).push(mark);
    this.spanAt.set(mark, top);
    return mark;
  }

  /** Light a span, the event's other mentions in this note, and the span's parents. */
  mark(span) {
    for (const mark of this.lit) mark.classList.remove("chosen", "same", "parent");
    this.lit = [];
    if (!span) return;
    const edges = span.note.edges.filter((edge) => edge.child === span);
    this.light("parent", edges.map((edge) => edge.parent));
    this.light("same", span.mention?.event.mentions.map((mention) => mention.span) ?? []);
    this.light("chosen", [span]);
    this.reveal(this.marks.get(span)[0]);
  }

  light(name, spans) {
    for (const mark of spans.flatMap((span) => this.marks.get(span) ?? [])) {
      mark.classList.add(name);
      this.lit.push(mark);
    }
  }

  reveal(mark) {
    if (!mark) return;
    const { scrollTop, clientHeight } = this.element;
    const below = mark.offsetTop - scrollTop;
    if (below < 0 || below + mark.offsetHeight > clientHeight) {
      this.element.scrollTop = mark.offsetTop - clientHeight / 2;
    }
  }
}

/** The text cut wherever a span starts or ends, each piece with the spans that cover it. */
function pieces(note) {
  const waiting = inTextOrder(note.spans.filter(inText)).reverse();
  const offsets = [0, note.text.length, ...waiting.flatMap((span) => [span.start, span.end])];
  const cuts = [...new Set(offsets)].sort((a, b) => a - b);
  let spans = [];
  return cuts.slice(0, -1).map((start, index) => {
    while (waiting.at(-1)?.start === start) spans = [...spans, waiting.pop()];
    spans = spans.filter((span) => span.end > start);
    return { start, end: cuts[index + 1], spans };
  });
}

/** Of two spans that start together, the longer comes first. */
function inTextOrder(spans) {
  return [...spans].sort((a, b) => a.start - b.start || b.end - a.end);
}
