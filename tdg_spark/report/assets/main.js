// Whatever is chosen in one view is shown in the others.

const page = unpack(JSON.parse(byId("content").textContent));

function choose(span) {
  if (span.mention) {
    evidence.mark(span.mention);
    timeline.mark(span.mention.event);
  }
  noteView.mark(span);
}

/** The mention to open first: one that dates the event as the timeline does, if there is one. */
function witness({ mentions, began }) {
  return mentions.find((mention) => mention.began.join() === began.join()) ?? mentions[0];
}

function summary({ kind, notes, events }) {
  const days = notes.map((note) => note.day).filter((day) => day !== null);
  if (kind === "note") return days.length ? `written ${dayName(days[0])}` : "undated";
  const written = [...new Set([days[0], days.at(-1)])].map((day) => dayName(day ?? null));
  const conflicting = events.filter((event) => event.conflicting && !isOther(event)).length;
  return [
    counted(notes.length, "note"),
    written.join(" to "),
    conflicting && `${counted(conflicting, "event")} with conflicting dates`,
  ].filter(Boolean).join(" · ");
}

document.body.classList.toggle("typed", page.events.some((event) => event.type));
byId("name").textContent = page.name;
byId("summary").textContent = summary(page);
const noteView = new NoteView(page.notes, choose);
const evidence = new Evidence((mention) => choose(mention.span));
const timeline = new Timeline(page, (event) => choose(witness(event).span));

addEventListener("keydown", (key) => {
  const { search } = timeline.filters.fields;
  const onward = new Map([
    [search, byId("events")],
    [byId("events"), page.kind === "note" ? byId("nodes") : byId("mentions")],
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
