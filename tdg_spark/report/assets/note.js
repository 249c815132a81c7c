// One note at a time: its heading, its text, its graph, and the chosen span's edges in words.

class NoteView {
  constructor(notes, onChoose, onTurn) {
    Object.assign(this, { onChoose, text: new NoteText(onChoose), graph: new Graph(onChoose) });
    const picker = byId("notes");
    const title = (note) => [dayName(note.day), noteType(note), note.id].filter(Boolean).join(" · ");
    fill(picker, notes.map((note) => html("option", {}, title(note))));
    const on = (id, type, action) =>
      byId(id).addEventListener(type, () => {
        action();
        onTurn();
      });
    on("notes", "change", () => this.show(notes[picker.selectedIndex]));
    on("earlier", "click", () => this.show(notes[this.note.position - 1]));
    on("later", "click", () => this.show(notes[this.note.position + 1]));
    on("as-text", "click", () => this.showGraph(false));
    on("as-graph", "click", () => this.showGraph(true));
    this.latest = notes.findLast((note) => note.day !== null) ?? notes[0];
  }

  show(note) {
    this.note = note;
    byId("notes").selectedIndex = note.position;
    byId("earlier").disabled = note.position === 0;
    byId("later").disabled = note.position === byId("notes").length - 1;
    fill(byId("kept"), note.kept.map(keptColumn));
    this.text.show(note);
    this.graph.show(note);
    this.mark(null);
  }

  mark(span) {
    if (span && span.note !== this.note) this.show(span.note);
    this.span = span;
    fill(byId("links"), span ? this.account(span) : []);
    this.text.mark(span);
    this.graph.list.mark(span);
  }

  /** How a span was dated, and where a rule overruled the model. */
  account(span) {
    const edges = span.note.edges.filter((edge) => edge.child === span && edge.parent);
    const times = (span.times ?? []).map(([role, time]) =>
      html("span", {}, html("b", {}, role === "duration" ? "lasted " : "ended "), this.button(time)),
    );
    return [
      span.value && html("span", {}, this.button(span), ` = ${span.value}`),
      ...edges.map((edge) => this.sentence(edge)),
      ...times,
      ...(span.overruled ?? []).map((words) => badge(words, "rule")),
    ];
  }

  showGraph(wanted) {
    this.isGraph = wanted;
    byId("note").classList.toggle("as-graph", wanted);
    byId("as-text").setAttribute("aria-pressed", !wanted);
    byId("as-graph").setAttribute("aria-pressed", wanted);
    this.mark(this.span);
  }

  sentence({ parent, label, child, confidence, contradicted }) {
    return html(
      "span",
      {},
      html("bdi", {}, spanName(child)),
      html("b", { title: `Stored as ${label}, from parent to child` }, ` ${relationName(label)} `),
      inText(parent) ? this.button(parent) : spanName(parent),
      confidence !== null && html("span", { class: "quiet" }, ` (confidence\u00a0${confidence.toFixed(2)}) `),
      contradicted && badge("contradicted, so left out", "alert"),
    );
  }

  button(span) {
    return linkButton(spanName(span), () => {
      this.onChoose(span);
      byId("links").querySelector("button")?.focus();
    });
  }
}

/** A note that is not final is flagged, since its text may yet change. */
function keptColumn([name, value]) {
  if (name === "docStatus" && value === "preliminary") return badge("preliminary", "alert");
  const words = name.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return html("span", {}, html("span", { class: "quiet" }, `${words} `), html("bdi", {}, value));
}
