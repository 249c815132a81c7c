// Whatever is chosen in one view is shown in the others.

const page = unpack(JSON.parse(byId("content").textContent));

/** With null, choose nothing. */
function choose(span) {
  if (!span || span.mention) {
    evidence.mark(span?.mention ?? null);
    timeline.mark(span?.mention.event ?? null);
  }
  noteView.mark(span);
  fragment.save();
}

/** Evidence is shown only for what the new filters list. */
function onFilter() {
  if (timeline.passes.has(evidence.event)) timeline.list.mark(evidence.event);
  else choose(null);
  fragment.save();
}

function summary({ kind, notes, events }) {
  const days = notes.map((note) => note.day).filter((day) => day !== null);
  if (kind === "note") return days.length ? `written ${dayName(days[0])}` : "undated";
  const written = [...new Set([days[0], days.at(-1)])].map((day) => dayName(day ?? null));
  const conflicting = events.filter((event) => event.conflicting && !isOther(event)).length;
  return [
    counted(notes.length, "note"),
    written.join(" to "),
    conflicting && `${counted(conflicting, "episode")} on which they disagree`,
  ].filter(Boolean).join(" · ");
}

byId("name").textContent = page.name;
byId("summary").textContent = summary(page);
const noteView = new NoteView(page.notes, choose, () => fragment.save());
const evidence = new Evidence((mention) => choose(mention.span));
const timeline = new Timeline(page, {
  onChoose: (event) => choose(witness(event).span),
  onMove: () => fragment.save(),
  onFilter,
});
const fragment = new Fragment(page.notes, { timeline, evidence, noteView });
fragment.restore();

const table = () => tableOf(page, timeline.rows.filter((item) => !item.isHeading));
byId("download").addEventListener("click", () => download(table()));
byId("copy").addEventListener("click", () => copy(table(), byId("copy")));
byId("print").addEventListener("click", () => print());
byId("close").addEventListener("click", () => choose(null));
printWhenAsked(timeline);

addEventListener("keydown", (key) => {
  const { search } = timeline.filters.fields;
  const onward = new Map([
    [search, byId("events")],
    [byId("events"), byId("mentions")],
  ]);
  const next = {
    "/": key.target.matches("input, select") ? null : search,
    Enter: onward.get(key.target),
    Escape: key.target === search ? null : byId("events"),
  }[key.key];
  if (!next) return;
  key.preventDefault();
  next.focus();
});
