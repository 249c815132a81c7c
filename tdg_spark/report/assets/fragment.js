// The view, kept after the # of the page's address, which a browser sends to no server.
// Notes, spans and sections are there by position, so it holds no words but those typed.

class Fragment {
  /** Browsers refuse a page that rewrites its address ten times a second for long. */
  static PAUSE_MS = 150;

  constructor(notes, views) {
    Object.assign(this, { notes, ...views, isResting: false, isStale: false });
    addEventListener("hashchange", () => this.restore());
  }

  save() {
    this.isStale = true;
    if (this.isResting) return;
    this.isResting = true;
    queueMicrotask(() => this.write());
  }

  write() {
    this.isResting = this.isStale;
    if (!this.isStale) return;
    this.isStale = false;
    const address = new URL(location);
    address.hash = this.view();
    if (address.href !== location.href) history.replaceState(null, "", address);
    setTimeout(() => this.write(), Fragment.PAUSE_MS);
  }

  view() {
    const { timeline, evidence, noteView } = this;
    const [view, chosen] = [timeline.filters.settings, evidence.mention?.span];
    const place = (span) => `${span.note.position}.${span.position}`;
    if (chosen) view.set("mention", place(chosen));
    if (noteView.span && noteView.span !== chosen) view.set("span", place(noteView.span));
    if (!noteView.span && (chosen || noteView.note !== noteView.latest)) {
      view.set("note", noteView.note.position);
    }
    if (noteView.isGraph) view.set("graph", 1);
    const days = [timeline.scale.first, timeline.scale.days].map((it) => +it.toFixed(2));
    if (!timeline.isFitted) view.set("days", days.join("_"));
    return view;
  }

  /** What names nothing on this page is left at its default, and drops out of the address. */
  restore() {
    const { timeline, evidence, noteView } = this;
    const view = new URLSearchParams(location.hash.slice(1));
    const numbers = (name, separator) => view.get(name)?.split(separator).map(Number) ?? [];
    const spanAt = ([note, span]) => this.notes[note]?.spans[span];
    const mention = spanAt(numbers("mention", "."))?.mention ?? null;
    const [note, span] = [this.notes[numbers("note", ".")[0]], spanAt(numbers("span", "."))];
    timeline.filters.settings = view;
    timeline.filter();
    evidence.mark(mention);
    timeline.mark(mention?.event ?? null);
    noteView.show(note ?? noteView.latest);
    if (!note) noteView.mark(span ?? mention?.span ?? null);
    noteView.showGraph(view.has("graph"));
    const [first, days] = numbers("days", "_");
    if (Number.isFinite(first) && Number.isFinite(days)) timeline.scale.set(first, days);
    this.save();
  }
}
