// The page's data, unpacked from what report/content.py writes.

function unpack(content) {
  const notes = content.notes.map(unpackNote);
  const events = content.events.map((event) => unpackEvent(event, notes));
  // Steps order one note, undated events too. Across notes, or with no types, dates lead.
  const isOneStory = content.kind === "note" && events.every((event) => event.type);
  events.sort((a, b) => (!isOneStory && likelyDay(a) - likelyDay(b)) || inStoryOrder(a, b));
  return { kind: content.kind, name: content.name, notes, events };
}

const likelyDay = (event) => event.likely[0] ?? event.day ?? Infinity;

function inStoryOrder(a, b) {
  const [one, other] = [a.mentions[0].span, b.mentions[0].span];
  return one.note.position - other.note.position || a.step - b.step || one.start - other.start;
}

/** A verb, a pronoun or the like. */
const isOther = (event) => event.type === "other";

function unpackNote({ id, day, text, spans, edges, overruled, times }, position) {
  const note = { id, day, text, position };
  note.spans = spans.map(([kind, start, end, value]) => ({ note, kind, start, end, value }));
  for (const [span, words] of overruled) (note.spans[span].overruled ??= []).push(words);
  for (const [span, role, time] of times) (note.spans[span].times ??= []).push([role, note.spans[time]]);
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

/** `began` and `ended` are each a first and a last day. `day` is the first of them that is known. */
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
