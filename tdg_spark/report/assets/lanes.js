// Events gathered by type. Operations and drugs lead, since they are few and frame the rest.

const LANES = new Map([
  ["procedure", "Procedures"],
  ["medication", "Medications"],
  ["problem", "Problems"],
  ["encounter", "Encounters"],
  ["test", "Tests"],
  ["untyped", "No type"],
  ["other", "Other words"],
]);

const laneOf = (event) => (LANES.has(event.type) ? event.type : "untyped");

/** Each lane's heading, then its events in the order given. Only those `isCounted` are counted. */
function inLanes(events, isCounted = () => true) {
  return [...LANES].flatMap(([lane, name]) => {
    const own = events.filter((event) => laneOf(event) === lane);
    const heading = { isHeading: true, lane, name, count: own.filter(isCounted).length };
    return own.length ? [heading, ...own] : [];
  });
}

const laneHeading = ({ lane, name, count }) =>
  html("div", { class: "lane", "data-lane": lane }, html("b", {}, name), ` ${number(count)}`);

/** An event's name, its dates and its bar. */
function eventCells(event, scale, withType) {
  const { length } = event.mentions;
  const isNew = event.course === "ongoing" && event.ended[0] === event.began[1];
  const course = isNew ? "ongoing then" : courseName(event, event.course);
  const times = length > 1 && html("span", { class: "times" }, `×${number(length)} `);
  const type = withType && event.type && html("span", { class: "type" }, event.type);
  return [
    html("div", { class: "what" }, named(event), times, type),
    html(
      "div",
      { class: "dates" },
      html("div", { class: "when" }, startName(event)),
      course && html("div", { class: "course" }, course),
    ),
    html("div", { class: "track", "aria-hidden": true }, eventShapes(event, scale)),
  ];
}

const eventAttributes = (event) => ({
  class: classes({ columns: true, unreal: event.status }),
  "data-lane": laneOf(event),
});
