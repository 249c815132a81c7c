// A list of equal rows that draws only those in sight, and is worked by mouse or by keyboard.

class List {
  static SPARE_ROWS = 3;

  constructor(element, rowHeight, drawRow, onChoose) {
    Object.assign(this, { element, rowHeight, drawRow, onChoose, items: [], chosen: null });
    this.sheet = html("div", { class: "sheet", role: "presentation" });
    filled(element, { role: "listbox", tabindex: 0 }, [this.sheet]);
    element.addEventListener("scroll", () => this.draw());
    element.addEventListener("keydown", (key) => this.move(key));
    element.addEventListener("click", ({ clientY }) => {
      const index = Math.floor((clientY - this.sheet.getBoundingClientRect().top) / rowHeight);
      if (index in this.items) onChoose(this.items[index]);
    });
    new ResizeObserver(() => this.draw()).observe(element);
  }

  show(items) {
    this.items = items;
    this.sheet.style.height = `${items.length * this.rowHeight}px`;
    this.element.scrollTop = 0;
    this.draw();
  }

  /** Mark an item, and scroll no further than brings it into sight. */
  mark(item) {
    this.chosen = item;
    const [top, { element }] = [this.items.indexOf(item) * this.rowHeight, this];
    const lowest = top + this.rowHeight - element.clientHeight;
    const near = clamp(element.scrollTop, lowest, top);
    const far = Math.abs(near - element.scrollTop) > 2 * this.rowHeight;
    if (top >= 0) element.scrollTop = far ? (top + lowest) / 2 : near;
    this.draw();
  }

  /** The positions of the first row in sight, and of the one after the last. */
  inSight() {
    const { scrollTop, clientHeight } = this.element;
    const last = Math.ceil((scrollTop + clientHeight) / this.rowHeight);
    return [Math.floor(scrollTop / this.rowHeight), last];
  }

  draw() {
    const [top, bottom] = this.inSight();
    const first = Math.max(top - List.SPARE_ROWS, 0);
    const items = this.items.slice(first, bottom + List.SPARE_ROWS);
    this.element.removeAttribute("aria-activedescendant");
    fill(this.sheet, items.map((item, offset) => this.row(item, first + offset)));
  }

  row(item, index) {
    const id = `${this.element.id}-${index}`;
    const place = { "aria-posinset": index + 1, "aria-setsize": this.items.length };
    const state = { id, role: "option", "aria-selected": item === this.chosen, ...place };
    const row = filled(this.drawRow(item, index), state, []);
    row.style.top = `${index * this.rowHeight}px`;
    row.style.height = `${this.rowHeight}px`;
    if (item === this.chosen) this.element.setAttribute("aria-activedescendant", id);
    return row;
  }

  move(key) {
    const page = Math.max(Math.floor(this.element.clientHeight / this.rowHeight) - 1, 1);
    const { length } = this.items;
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page };
    const step = { ...steps, Home: -length, End: length }[key.key];
    if (!step || !length) return;
    key.preventDefault();
    this.onChoose(this.items[clamp(this.items.indexOf(this.chosen) + step, 0, length - 1)]);
  }
}
