// The page's data, unpacked from what report/content.py writes.

function unpack(content) {
  const notes = content.notes.map(unpackNote);
  const events = content.events.map((event) => unpackEvent(event, notes));
  events.sort(
    (a, b) => (a.day ?? Infinity) - (b.day ?? Infinity) || inNoteOrder(a.mentions[0], b.mentions[0]),
  );
  return { kind: content.kind, name: content.name, notes, events };
}

const inNoteOrder = (a, b) =>
  a.span.note.position - b.span.note.position || a.span.start - b.span.start;

function unpackNote({ id, day, text, spans, edges }, position) {
  const note = { id, day, text, position };
  note.spans = spans.map(([kind, start, end, value]) => ({ note, kind, start, end, value }));
  note.edges = edges.map(([child, slot, parent, label, confidence, contradicted]) => ({
    child: note.spans[child],
    parent: parent === null ? null : note.spans[parent],
    slot,
    label,
    confidence,
    contradicted,
  }));
  return note;
}

/** `began` and `ended` are each a first and a last day. An event is listed at its `day`. */
function unpackEvent({ bounds, mentions, ...rest }, notes) {
  const event = { ...rest, ...windows(bounds), day: bounds.find((day) => day !== null) ?? null };
  event.mentions = mentions.map(([note, position, section, copied, ...own]) => {
    const span = notes[note].spans[position];
    span.mention = { event, span, section, copied, ...windows(own) };
    return span.mention;
  });
  return event;
}

const windows = (bounds) => ({ began: bounds.slice(0, 2), ended: bounds.slice(2) });

/** False for ROOT, and for a DocTime that comes from metadata. */
const inText = (span) => span !== null && span.start !== null;

const spanName = (span) => (inText(span) ? span.note.text.slice(span.start, span.end) : "DocTime");

const spanClasses = (span) =>
  classes({
    event: span.kind === "EVENT",
    time: span.kind !== "EVENT",
    unreal: span.mention?.event.status,
  });

/** What an event's mentions say of its start and others rule out; failing that, of its end. */
function conflicts(event) {
  if (!event.conflicting) return [];
  event.conflicts ??= ["began", "ended"].map((side) => rivals(event, side)).find((it) => it.length);
  return (event.conflicts ??= []);
}

function rivals({ mentions }, side) {
  const claims = new Map();
  let [latestFirst, earliestLast] = [-Infinity, Infinity];
  for (const mention of mentions) {
    const bounds = mention[side];
    const [first, last] = [bounds[0] ?? -Infinity, bounds[1] ?? Infinity];
    if (!claims.has(`${bounds}`)) claims.set(`${bounds}`, { side, bounds, first, last, mentions: [] });
    claims.get(`${bounds}`).mentions.push(mention);
    [latestFirst, earliestLast] = [Math.max(latestFirst, first), Math.min(earliestLast, last)];
  }
  return [...claims.values()].filter(({ first, last }) => last < latestFirst || first > earliestLast);
}
