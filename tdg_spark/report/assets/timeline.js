// The events, a row each, against a scale that zooms and pans.

class Timeline {
  constructor({ events, notes }, onChoose) {
    this.events = events;
    this.noteDays = notes.map((note) => note.day).filter((day) => day !== null);
    this.dated = this.noteDays.length > 0 || events.some((event) => event.day !== null);
    this.filters = new Filters(events, () => this.filter());
    this.list = new List(byId("events"), 28, (event) => this.row(event), onChoose);
    this.scale = new Scale(() => this.draw());
    this.scale.listen(this.list.element.parentElement, byId("axis"));
    this.list.element.addEventListener("keydown", (key) => this.press(key));
    // A click draws its row anew, so no dblclick would reach the list.
    this.list.element.addEventListener("click", ({ detail }) => detail === 2 && this.fitChosen());
    byId("zoom-in").addEventListener("click", () => this.zoom(2));
    byId("zoom-out").addEventListener("click", () => this.zoom(1 / 2));
    byId("fit").addEventListener("click", () => this.fit());
    new ResizeObserver(() => this.draw()).observe(byId("axis"));
    this.filter();
  }

  filter() {
    const { listed, notFactual } = this.filters.apply(this.events);
    const hidden = notFactual ? ` · ${number(notFactual)} hidden as not factual` : "";
    const withOther = this.filters.fields.other.checked;
    const all = counted(this.events.filter((event) => withOther || !isOther(event)).length, "event");
    byId("count").textContent = `${number(listed.length)} of ${all}${hidden}`;
    byId("nothing").hidden = listed.length > 0;
    this.list.show(listed);
    this.fit();
  }

  /** Fit the range that the filters ask for, or else every bound of the listed events. */
  fit() {
    const { range } = this.filters;
    const bounds = this.list.items.flatMap((event) => [
      ...event.began,
      ...event.ended,
      ...conflicts(event).flatMap((claim) => claim.bounds),
    ]);
    const known = bounds.some((day) => day !== null) ? bounds : this.noteDays;
    this.scale.fit(range.includes(null) ? known : range);
  }

  fitChosen() {
    const { chosen } = this.list;
    if (chosen) this.scale.fit([...chosen.began, ...chosen.ended]);
  }

  /** Zoom on the chosen event if it is in sight, and otherwise on the middle. */
  zoom(factor) {
    const day = this.list.chosen?.day ?? null;
    const inSight = day !== null && this.scale.meets(day, day);
    this.scale.zoom(factor, inSight ? clamp(this.scale.at(day + 0.5), 0, 1) : 0.5);
  }

  mark(event) {
    this.list.mark(event);
    if (event.day !== null && !this.inSight(event) && this.list.items.includes(event)) {
      this.scale.pan(this.scale.at(event.day) - 0.5);
    }
  }

  inSight({ day, began }) {
    return day !== null && this.scale.meets(day, began[1] ?? day);
  }

  draw() {
    if (this.dated) drawAxis(this.scale, this.noteDays);
    this.follow();
    this.list.draw();
  }

  /** When the scale has left every row in sight behind, scroll to those that begin within it. */
  follow() {
    const { items, element, rowHeight } = this.list;
    const rows = items.slice(...this.list.inSight());
    if (rows.some((event) => event.day === null || this.inSight(event))) return;
    const first = items.findIndex(({ day }) => day !== null && this.scale.meets(day, day));
    if (first >= 0) element.scrollTop = first * rowHeight;
  }

  press(key) {
    const action = {
      ArrowLeft: () => this.scale.pan(-0.2),
      ArrowRight: () => this.scale.pan(0.2),
      "+": () => this.zoom(2),
      "=": () => this.zoom(2),
      "-": () => this.zoom(1 / 2),
      0: () => this.fit(),
      z: () => this.fitChosen(),
    }[key.key];
    if (!action || key.ctrlKey || key.metaKey || key.altKey) return;
    key.preventDefault();
    action();
  }

  row(event) {
    const [began, count] = [rangeName(...event.began), event.mentions.length];
    const name = html("bdi", { class: "name" }, event.name);
    const times = count > 1 && html("span", { class: "quiet times" }, `×${number(count)}`);
    const type = event.type && html("span", { class: "quiet type" }, event.type);
    const title = `${event.name}\nBegan: ${began}\nEnded: ${rangeName(...event.ended)}`;
    return html(
      "div",
      { class: classes({ columns: true, unreal: event.status }), title },
      html("span", { class: "what" }, name, badges(event), times, type),
      html("span", { class: "when" }, began),
      html("div", { class: "track", "aria-hidden": true }, eventShapes(event, this.scale)),
    );
  }
}

function badges({ status, conflicting }) {
  return [
    status && html("span", { class: "badge" }, status),
    conflicting && html("span", { class: "badge alert" }, "conflict"),
  ];
}
