// The events, a row each, in lanes, against a scale that zooms and pans.

class Timeline {
  constructor({ kind, events, notes }, { onChoose, onFilter, onMove }) {
    Object.assign(this, { events, noun: kind === "note" ? "event" : "episode", guest: null });
    this.noteDays = notes.map((note) => note.day).filter((day) => day !== null);
    this.dated = this.noteDays.length > 0 || events.some((event) => event.day !== null);
    this.filters = new Filters(events, () => {
      this.filter();
      onFilter();
    });
    this.list = new List(byId("events"), 28, (item) => this.row(item), onChoose);
    this.scale = new Scale(() => {
      this.follow();
      this.draw();
      onMove();
    });
    this.scale.listen(this.list.element.parentElement, byId("axis"));
    this.list.element.addEventListener("keydown", (key) => this.press(key));
    this.list.element.addEventListener("scroll", () => this.nameLane());
    // A click draws its row anew, so no dblclick would reach the list.
    this.list.element.addEventListener("click", ({ detail }) => detail === 2 && this.fitChosen());
    byId("zoom-in").addEventListener("click", () => this.zoom(2));
    byId("zoom-out").addEventListener("click", () => this.zoom(1 / 2));
    byId("fit").addEventListener("click", () => this.fit());
    byId("fit-all").addEventListener("click", () => this.fit(Infinity));
    new ResizeObserver(() => this.draw()).observe(byId("axis"));
  }

  filter() {
    const { listed, all, notFactual } = this.filters.apply(this.events);
    const hidden = notFactual ? ` · ${number(notFactual)} hidden as not factual` : "";
    byId("count").textContent = `${number(listed.length)} of ${counted(all, this.noun)}${hidden}`;
    Object.assign(this, { listed, passes: new Set(listed), guest: null });
    this.show(0);
    this.fit();
    this.fitted = { first: this.scale.first, days: this.scale.days };
  }

  /** What the filters pass, as it is listed, printed and saved. */
  get rows() {
    return this.filters.inLanes ? inLanes(this.listed) : this.listed;
  }

  get isFitted() {
    return this.scale.first === this.fitted.first && this.scale.days === this.fitted.days;
  }

  show(scrollTop) {
    const passes = (event) => this.passes.has(event);
    const events = this.events.filter((event) => passes(event) || event === this.guest);
    byId("nothing").hidden = events.length > 0;
    this.list.show(this.filters.inLanes ? inLanes(events, passes) : events, scrollTop);
    this.nameLane();
  }

  /**
   * Fit the range that the filters ask for, or else the listed events. Where most of them come
   * within `reach` of the notes, only such days count: an illness of 1995 would crush the rest.
   */
  fit(reach = 366) {
    const { range } = this.filters;
    if (reach < Infinity && !range.includes(null)) return this.scale.fit(range);
    const claimed = (event) => conflicts(event).slice(0, CLAIMS_SHOWN).flatMap((it) => it.bounds);
    const dated = this.listed
      .filter((event) => event.day !== null)
      .map((event) => [...drawnDays(event), ...claimed(event)]);
    const [first, last] = extent(this.noteDays) ?? [-Infinity, Infinity];
    const isNear = (day) => day !== null && first - reach <= day && day <= last + reach;
    const areMostNear = dated.filter((days) => days.some(isNear)).length > dated.length / 2;
    const wanted = areMostNear ? dated.flat().filter(isNear) : dated.flat();
    this.scale.fit(wanted.length ? wanted : this.noteDays);
  }

  fitChosen() {
    if (this.list.chosen) this.scale.fit(drawnDays(this.list.chosen));
  }

  /** Zoom on the chosen event if it is in sight, and otherwise on the middle. */
  zoom(factor) {
    const day = this.list.chosen?.day ?? null;
    const inSight = day !== null && this.scale.meets(day, day);
    this.scale.zoom(factor, inSight ? clamp(this.scale.at(day + 0.5), 0, 1) : 0.5);
  }

  /** An event that the filters hide is listed for as long as it is chosen. */
  mark(event) {
    const guest = this.passes.has(event) ? null : event;
    if (guest !== this.guest) {
      this.guest = guest;
      this.show(this.list.element.scrollTop);
    }
    this.list.mark(event);
    if (!event || this.inSight(event)) return;
    const { first, days } = this.fitted;
    const isHome = this.scale.days === days && first <= event.day && event.day < first + days;
    this.scale.set(isHome ? first : event.day - this.scale.days / 2, this.scale.days);
  }

  /** An undated event is nowhere on the scale, so it is never left behind. */
  inSight(event) {
    return event.day === null || this.scale.meets(...extent([event.day, ...drawnDays(event)]));
  }

  draw() {
    const width = byId("axis").clientWidth;
    if (this.dated && width) {
      fill(byId("axis"), axisShapes(this.scale, width, this.noteDays));
      fill(byId("rules"), ruleShapes(this.scale, width));
    }
    this.list.draw();
  }

  /** The first column is headed by the lane whose own heading has scrolled away. */
  nameLane() {
    const top = this.list.items[this.list.inSight()[0]];
    const isNamed = this.filters.inLanes && top && !top.isHeading;
    byId("lane").textContent = isNamed ? LANES.get(laneOf(top)) : "What";
  }

  /** When the scale has left every row in sight behind, scroll to those of the lane within it. */
  follow() {
    const { items, element, tops } = this.list;
    const rows = items.slice(...this.list.inSight()).filter((item) => !item.isHeading);
    if (!rows.length || rows.some((event) => this.inSight(event))) return;
    const inLane = (event) => !this.filters.inLanes || laneOf(event) === laneOf(rows[0]);
    const isWanted = (it) => !it.isHeading && it.day !== null && inLane(it) && this.inSight(it);
    const first = items.findIndex(isWanted);
    if (first >= 0) element.scrollTop = tops[first];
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

  row(item) {
    if (item.isHeading) return laneHeading(item);
    const cells = eventCells(item, this.scale, !this.filters.inLanes);
    if (item === this.guest) cells[0].append(" ", badge("outside the filters", "guest"));
    return html("div", eventAttributes(item), cells);
  }
}
