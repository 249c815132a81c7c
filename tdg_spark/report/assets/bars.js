// What is known of an event's time, as shapes along the scale.

function eventShapes(event, scale) {
  if (event.day === null) return [html("span", { class: "aside" }, "no date is known")];
  const [began, ended] = [event.began, event.ended];
  const lasted = began[1] !== null && ended[0] !== null && began[1] < ended[0];
  const shapes = [
    lasted && stretch("lasted", began[1] + 1, ended[0], scale),
    windowShape("window ended", ended, scale),
    windowShape("window began", began, scale),
    ...conflicts(event).map(({ side, bounds }) => windowShape(`claim of-${side}`, bounds, scale)),
  ].filter(Boolean);
  if (shapes.length) return shapes;
  const earlier = event.day < scale.first;
  return [html("span", { class: earlier ? "aside" : "aside later" }, earlier ? "← earlier" : "later →")];
}

/** A side with no bound runs to the edge, and is drawn so that it cannot pass for a date. */
function windowShape(name, [first, last], scale) {
  if (first === null && last === null) return null;
  const open = classes({ [name]: true, "no-first": first === null, "no-last": last === null });
  return stretch(open, first ?? -Infinity, (last ?? Infinity) + 1, scale);
}

function stretch(name, start, end, scale) {
  if (end <= scale.first || start >= scale.last) return null;
  const [left, right] = [start, end].map((day) => clamp(scale.at(day), -0.02, 1.02));
  return placed(html("i", { class: name }), left, right);
}

/** Dates along the top, a stroke for each place at which a note was written, and the rules. */
function drawAxis(scale, noteDays) {
  const width = byId("axis").clientWidth;
  const ticks = ticksBetween(scale.first, scale.last, (scale.days * 84) / Math.max(width, 84));
  const inSight = noteDays.filter((day) => scale.meets(day, day));
  const pixels = new Set(inSight.map((day) => 2 * Math.round((scale.at(day + 0.5) * width) / 2)));
  fill(
    byId("axis"),
    ticks.map(({ day, label }) => placed(html("span", { class: "tick" }, label), scale.at(day))),
    [...pixels].map((pixel) => placed(html("i", { class: "written" }), pixel / width)),
  );
  fill(byId("rules"), ticks.map(({ day }) => placed(html("i", {}), scale.at(day))));
}
