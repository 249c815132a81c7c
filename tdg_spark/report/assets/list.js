// A list that draws only the rows in sight, and is worked by mouse or by keyboard.
// A row is taken to be of the least height until it is drawn, and is then measured.
// An item that `isHeading` is drawn, but cannot be chosen.

class List {
  static SPARE_ROWS = 3;

  constructor(element, leastHeight, drawRow, onChoose) {
    Object.assign(this, { element, leastHeight, drawRow, onChoose, chosen: null });
    Object.assign(this, { heights: new WeakMap(), items: [], tops: [0] });
    this.sheet = html("div", { class: "sheet", role: "presentation" });
    filled(element, { role: "listbox", tabindex: 0 }, [this.sheet]);
    element.addEventListener("scroll", () => this.draw());
    element.addEventListener("keydown", (key) => this.move(key));
    element.addEventListener("click", ({ clientY, detail }) => {
      if (detail > 1) return; // The first click may have moved the rows.
      const y = clientY - this.sheet.getBoundingClientRect().top;
      const item = y < this.tops.at(-1) && this.items[this.indexAt(y)];
      if (item && !item.isHeading) onChoose(item);
    });
    new ResizeObserver(() => this.draw()).observe(element);
  }

  show(items, scrollTop = 0) {
    this.items = items;
    this.layOut();
    this.element.scrollTop = scrollTop;
    this.draw();
  }

  layOut() {
    this.tops = [0];
    for (const item of this.items) {
      this.tops.push(this.tops.at(-1) + (this.heights.get(item) ?? this.leastHeight));
    }
    this.sheet.style.height = `${this.tops.at(-1)}px`;
  }

  indexAt(y) {
    let [low, high] = [0, this.items.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      [low, high] = this.tops[middle] <= y ? [middle, high] : [low, middle - 1];
    }
    return low;
  }

  /** Mark an item, and scroll no further than brings it into sight. */
  mark(item) {
    this.chosen = item;
    const index = this.items.indexOf(item);
    if (index < 0) return this.draw();
    // The first pass measures the rows around it, which may move it.
    for (const mayCentre of [true, false]) {
      const { scrollTop, clientHeight } = this.element;
      const top = this.tops[this.items[index - 1]?.isHeading ? index - 1 : index];
      const lowest = this.tops[index + 1] - clientHeight;
      const near = clamp(scrollTop, lowest, top);
      const isFar = mayCentre && Math.abs(near - scrollTop) > 3 * this.leastHeight;
      this.element.scrollTop = isFar ? (top + lowest) / 2 : near;
      this.draw();
    }
  }

  /** The positions of the first row in sight, and of the one after the last. */
  inSight() {
    const { scrollTop, clientHeight } = this.element;
    return [this.indexAt(scrollTop), this.indexAt(scrollTop + clientHeight) + 1];
  }

  draw() {
    const [top, bottom] = this.inSight();
    const first = Math.max(top - List.SPARE_ROWS, 0);
    const items = this.items.slice(first, bottom + List.SPARE_ROWS);
    const rows = items.map((item, offset) => this.row(item, first + offset));
    this.element.removeAttribute("aria-activedescendant");
    fill(this.sheet, rows);
    const chosen = rows[items.indexOf(this.chosen)];
    if (chosen) this.element.setAttribute("aria-activedescendant", chosen.id);
    const heights = rows.map((row) => row.offsetHeight || this.leastHeight);
    if (heights.some((it, at) => it !== this.tops[first + at + 1] - this.tops[first + at])) {
      const before = this.tops[top];
      items.forEach((item, at) => this.heights.set(item, heights[at]));
      this.layOut();
      this.element.scrollTop += this.tops[top] - before;
    }
    rows.forEach((row, at) => (row.style.top = `${this.tops[first + at]}px`));
  }

  row(item, index) {
    const row = this.drawRow(item, index);
    row.style.top = `${this.tops[index]}px`;
    row.style.minHeight = `${this.leastHeight}px`;
    if (item.isHeading) return filled(row, { role: "presentation" }, []);
    const place = { "aria-posinset": index + 1, "aria-setsize": this.items.length };
    const state = { role: "option", "aria-selected": item === this.chosen };
    return filled(row, { id: `${this.element.id}-${index}`, ...state, ...place }, []);
  }

  move(key) {
    const [top, bottom] = this.inSight();
    const [page, { length }] = [Math.max(bottom - top - 2, 1), this.items];
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page };
    const step = { ...steps, Home: -length, End: length }[key.key];
    if (!step || !length) return;
    key.preventDefault();
    const choices = this.items.filter((item) => !item.isHeading);
    this.onChoose(choices[clamp(choices.indexOf(this.chosen) + step, 0, choices.length - 1)]);
  }
}
