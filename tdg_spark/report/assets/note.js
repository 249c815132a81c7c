// One note at a time: its text, its graph, and the chosen span's edges in words.

class NoteView {
  constructor(notes, onChoose) {
    Object.assign(this, { onChoose, text: new NoteText(onChoose), graph: new Graph(onChoose) });
    const picker = byId("notes");
    fill(picker, notes.map((note) => html("option", {}, `${dayName(note.day)} · ${note.id}`)));
    picker.addEventListener("change", () => this.show(notes[picker.selectedIndex]));
    byId("as-text").addEventListener("click", () => this.showGraph(false));
    byId("as-graph").addEventListener("click", () => this.showGraph(true));
    this.show(notes.findLast((note) => note.day !== null) ?? notes[0]);
  }

  show(note) {
    Object.assign(this, { note, span: null });
    byId("notes").selectedIndex = note.position;
    this.text.show(note);
    this.graph.show(note);
    fill(byId("links"), html("span", { class: "quiet" }, "Choose a span to read its edges."));
  }

  mark(span) {
    if (span.note !== this.note) this.show(span.note);
    this.span = span;
    this.text.mark(span);
    this.graph.list.mark(span);
    const edges = span.note.edges.filter((edge) => edge.child === span && edge.parent);
    const value = span.value && html("span", {}, this.button(span), ` = ${span.value}`);
    const none = !value && !edges.length && html("span", { class: "quiet" }, "No parent but ROOT.");
    const times = (span.times ?? []).map(([role, time]) =>
      html("span", {}, html("b", {}, role === "duration" ? "lasted " : "ended "), this.button(time)),
    );
    const rules = (span.overruled ?? []).map((words) => html("span", { class: "badge rule" }, words));
    fill(byId("links"), value, edges.map((edge) => this.sentence(edge)), none, times, rules);
  }

  showGraph(wanted) {
    byId("note").classList.toggle("as-graph", wanted);
    byId("as-text").setAttribute("aria-pressed", !wanted);
    byId("as-graph").setAttribute("aria-pressed", wanted);
    if (this.span) this.mark(this.span);
  }

  sentence({ parent, label, child, confidence, contradicted }) {
    return html(
      "span",
      {},
      inText(parent) ? this.button(parent) : spanName(parent),
      html("b", {}, ` ${label} `),
      html("bdi", {}, spanName(child)),
      confidence !== null && html("span", { class: "quiet" }, ` ${confidence.toFixed(2)} `),
      contradicted && html("span", { class: "badge alert" }, "contradicted, so left out"),
    );
  }

  button(span) {
    const button = html("button", { class: "link" }, spanName(span));
    button.addEventListener("click", () => {
      this.onChoose(span);
      byId("links").querySelector("button")?.focus();
    });
    return button;
  }
}
