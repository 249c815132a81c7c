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

function unpackNote({ id, day, text, kept, spans, edges, overruled, times }, position) {
  const note = { id, day, text, kept, position };
  note.spans = spans.map(([kind, start, end, value], position) => {
    const span = { note, position, kind, start, end, value };
    if (kind !== "EVENT" && inText(span)) leaveOutEmoji(span);
    span.head = spanName(span);
    return span;
  });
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

const EMOJI = /^[\s\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\u200d\ufe0f]$/u;

/** A model may take the emoji beside a time for one of its words. */
function leaveOutEmoji(span) {
  const characters = [...spanName(span)];
  const isWord = (character) => !EMOJI.test(character);
  if (!characters.some(isWord)) return;
  span.start += characters.slice(0, characters.findIndex(isWord)).join("").length;
  span.end -= characters.slice(characters.findLastIndex(isWord) + 1).join("").length;
}

/**
 * `began` and `ended` are each a first and a last day, and `noted` those of its notes.
 * `stopped` is whether a note says that it ended. `day` is the first day that it is drawn at.
 */
function unpackEvent({ bounds, mentions, concept: [conceptId, concept], ...rest }, notes) {
  const event = { ...rest, conceptId, concept, ...windows(bounds) };
  event.mentions = mentions.map((mention) => unpackMention(mention, event, notes));
  event.noted = extent(event.mentions.map((mention) => mention.span.note.day)) ?? [null, null];
  event.course = courseOf(event, event.type, event.likely);
  const days = isOnlyNoted(event) ? event.noted : bounds;
  event.day = days.find((day) => day !== null) ?? null;
  return event;
}

function unpackMention(packed, event, notes) {
  const [note, position, start, end, section, status, copied, disagrees, stopped, ...own] = packed;
  const span = notes[note].spans[position];
  if (start !== null) Object.assign(span, { start, end });
  span.mention = { event, span, section, status, copied, disagrees, stopped, ...windows(own) };
  return span.mention;
}

const windows = (bounds) => ({ began: bounds.slice(0, 2), ended: bounds.slice(2) });

/** What is denied, planned or imagined has no course, whatever its bounds are. */
const tookPlace = ({ status }) => [null, "hedged", "possible", "someone else"].includes(status);

/** "No fever" did not begin "by 19 March": all that dates it is the note that says so. */
const isOnlyNoted = (event) =>
  !tookPlace(event) && event.status !== "planned" && event.began.includes(null);

/** Of an event or a mention: "ongoing", "ended", or null if it is not known to have lasted. */
function courseOf(it, type, likely = [null, null]) {
  if (!tookPlace(it)) return null;
  if (it.stopped) return "ended";
  const [begun, [held, over]] = [it.began[1] ?? it.began[0] ?? -Infinity, it.ended];
  const lasted = held !== null && held > begun;
  if (over === null) {
    const isBrief = ["test", "procedure", "encounter", "other"].includes(type);
    return lasted || (!isBrief && held !== null && held === it.began[1]) ? "ongoing" : null;
  }
  const likelyLasted = likely[0] !== null && likely[1] !== null && likely[1] > likely[0];
  return lasted || likelyLasted || type === "medication" ? "ended" : null;
}

/** The mention to open first: one that dates the event as the timeline does, if there is one. */
function witness({ mentions, began }) {
  const agreeing = mentions.filter((mention) => !mention.disagrees);
  return agreeing.find((it) => it.began.join() === began.join()) ?? agreeing[0] ?? mentions[0];
}

/** False for ROOT, and for a DocTime that comes from metadata. */
const inText = (span) => span !== null && span.start !== null;

const spanName = (span) => (inText(span) ? span.note.text.slice(span.start, span.end) : "the note");

const spanClasses = (span) =>
  classes({
    event: span.kind === "EVENT",
    time: span.kind !== "EVENT",
    unreal: span.mention?.status,
    minor: span.mention && isOther(span.mention.event),
  });
