// An event's name, status and dates in plain words, for the list, the evidence and the printout.

const STATUS_NAMES = {
  negated: "denied or absent",
  hedged: "uncertain",
  generic: "said in general",
  "someone else": "someone else's",
  "someone else, negated": "absent in someone else",
};
const statusName = (status) => STATUS_NAMES[status] ?? status;

const badge = (words, kind = "") => html("span", { class: `badge ${kind}` }, words);

/** The phrase, and then whatever the side and the concept add to it. */
function named({ name, side, concept, status, conflicting }) {
  const adds = (words) => words && folded(words) !== folded(name);
  const isSideSaid = folded(name).split(/\W+/).includes(side);
  return [
    html("bdi", { class: "name" }, name),
    side && !isSideSaid && html("span", { class: "side" }, `(${side})`),
    adds(concept) && html("bdi", { class: "concept" }, concept),
    status && badge(statusName(status)),
    conflicting && badge("conflict", "alert"),
  ].flatMap((part) => (part ? [part, " "] : []));
}

function startName(event) {
  if (!isOnlyNoted(event) || event.day === null) return rangeName(...event.began);
  return `noted ${rangeName(...event.noted)}`;
}

/** When it ended. A first day that only repeats the start's is left out. */
function endName({ began, ended: [first, last] }) {
  if (last === null) return first === null ? "on a day not given" : `on or after ${dayName(first)}`;
  const saysNothing = first !== last && began[0] !== null && first <= began[0];
  return rangeName(saysNothing ? null : first, last);
}

function courseName(it, course) {
  if (course === "ongoing") return `ongoing at ${dayName(it.ended[0])}`;
  return course && `ended ${endName(it)}`;
}

/** The best guess at an event's days. Null where there is none, or the bounds say as much. */
function guessName({ likely: [first, last], dayOfStory, began, ended }) {
  if (first === null && last === null) return dayOfStory === null ? null : `day ${dayOfStory}`;
  const isSettled = (day, [from, to]) => day === null || (day === from && day === to);
  if (isSettled(first, began) && isSettled(last, ended)) return null;
  if (first === null) return `ended ${dayName(last)}`;
  return last === null || last === first ? dayName(first) : `${dayName(first)} to ${dayName(last)}`;
}

/** What one mention says of the start, of the end, and of whether it happened. */
function claimsOf(mention) {
  const { began, ended, status, event } = mention;
  const [isDated, isReal] = [began.some((day) => day !== null), tookPlace(mention)];
  const course = courseOf(mention, event.type);
  return {
    status: status !== event.status && statusName(status ?? "happened"),
    began: isDated && !isOnlyNoted(mention) && `${isReal ? "began" : "for"} ${rangeName(...began)}`,
    ended: courseName(mention, course ?? (isReal && ended[1] !== null ? "ended" : null)),
    lasted: course !== null,
  };
}

/** The words before a span, its own, and those after it: its sentence, if that is short. */
function quotation({ note: { text }, start, end }, reach = 90) {
  const before = text.slice(Math.max(start - reach, 0), start).split(/[.!?]\s+(?=\p{Lu}|$)|\n\s*\n/u);
  const after = text.slice(end, end + reach).split(/(?<=[.!?])\s+(?=\p{Lu})|\n\s*\n/u);
  const [isLeadCut, isRestCut] = [start > reach, end + reach < text.length];
  const [lead, rest] = [before.at(-1), after[0]];
  return [
    isLeadCut && before.length === 1 ? `…${lead.replace(/^\S*\s|^[\udc00-\udfff]/, "")}` : lead,
    text.slice(start, end),
    isRestCut && after.length === 1 ? `${rest.replace(/\s\S*$|[\ud800-\udbff]$/, "")}…` : rest,
  ];
}

/** The source's kind of note, if a kept column is named like one. */
const noteType = ({ kept }) => kept.find(([name]) => /type|category/i.test(name))?.[1];
