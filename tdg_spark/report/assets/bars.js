// What is known of an event's time, as shapes along the scale: solid where it surely held, pale
// where it may have, and a dot at the likely day of what is not known to have lasted.

/** The days that an event is drawn between. */
function drawnDays(event) {
  if (isOnlyNoted(event)) return event.noted;
  return [...event.began, event.likely[0], ...(event.course ? event.ended : [event.day])];
}

function eventShapes(event, scale) {
  if (event.day === null) return [];
  const claims = conflicts(event).slice(0, CLAIMS_SHOWN);
  const shapes = [
    ...(isOnlyNoted(event) ? event.noted.map((day) => point("dot", day, scale)) : bar(event, scale)),
    ...claims.map(({ bounds }) => windowShape("claim", bounds, scale)),
  ].filter(Boolean);
  if (shapes.length) return shapes;
  const earlier = event.day < scale.first;
  return [html("span", { class: earlier ? "aside" : "aside later" }, earlier ? "← earlier" : "later →")];
}

function bar({ began, ended, likely, course, day }, scale) {
  const [first, last] = [began[0] ?? likely[0] ?? day, began[1] ?? likely[0] ?? day];
  const isSure = course && began[1] !== null && ended[0] !== null && began[1] <= ended[0];
  const until = course && (ended[1] ?? ended[0]);
  const guess = likely[0] ?? (began[0] === began[1] ? began[0] : null);
  return [
    began[0] === null && point("fade before", first, scale, 0),
    began[1] === null && !course && point("fade after", last, scale, 1),
    stretch("window began", first, last + 1, scale),
    until !== null && stretch("window ended", (isSure ? ended[0] : last) + 1, until + 1, scale),
    isSure && stretch("lasted", began[1], ended[0] + 1, scale),
    course === "ongoing" && point("onward", ended[0], scale, 1),
    course === "ended" && ended[1] !== null && point("stop", ended[1], scale, 1),
    !isSure && guess !== null && point("dot", guess, scale),
  ];
}

/** A window with one bound is drawn at that bound. */
function windowShape(name, bounds, scale) {
  const days = extent(bounds);
  return days && stretch(name, days[0], days[1] + 1, scale);
}

function stretch(name, start, end, scale) {
  if (end <= start || end <= scale.first || start >= scale.last) return null;
  const [left, right] = [start, end].map((day) => clamp(scale.at(day), -0.02, 1.02));
  return placed(html("i", { class: name }), left, right);
}

/** At a fraction of the way through a day. */
function point(name, day, scale, fraction = 0.5) {
  return scale.meets(day, day) && placed(html("i", { class: name }), scale.at(day + fraction));
}

const TICK = { room: 84, letter: 6.6, padding: 6 };

/** Round days, each with its label if there is room for the whole of it before the edge. */
function axisTicks(scale, width) {
  const gap = (scale.days * TICK.room) / Math.max(width, TICK.room);
  const ticks = ticksBetween(scale.first, scale.last, gap).map(({ day, label }) => {
    const at = scale.at(day);
    const fits = (1 - at) * width >= label.length * TICK.letter + TICK.padding;
    return { at, label: fits ? label : "" };
  });
  const isNamed = ticks.some((tick) => tick.label);
  return isNamed ? ticks : [{ at: 0, label: dayName(Math.floor(scale.first)) }, ...ticks];
}

/** Dates along the top, and a stroke for each place at which a note was written. */
function axisShapes(scale, width, noteDays) {
  const inSight = noteDays.filter((day) => scale.meets(day, day));
  const pixels = new Set(inSight.map((day) => 2 * Math.round((scale.at(day + 0.5) * width) / 2)));
  return [
    ...axisTicks(scale, width).map(({ at, label }) => placed(html("span", { class: "tick" }, label), at)),
    ...[...pixels].map((pixel) => placed(html("i", { class: "written" }), pixel / width)),
  ];
}

const ruleShapes = (scale, width) =>
  axisTicks(scale, width).map(({ at }) => placed(html("i", { class: "rule" }), at));
