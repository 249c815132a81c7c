// The form that chooses which events are listed, and in what order.

const STATUSES = {
  factual: (event) => !event.status,
  ongoing: (event) => !event.status && event.course === "ongoing",
  ended: (event) => !event.status && event.course === "ended",
  conflicting: (event) => event.conflicting,
  other: (event) => event.status,
  all: () => true,
};

/** A relative's negative belongs with the relative's. */
const statusGroup = ({ status }) => status?.split(",")[0];

const DATE_TESTS = {
  possibly: ({ began }, from, to) => (began[0] ?? -Infinity) <= to && (began[1] ?? Infinity) >= from,
  certainly: ({ began }, from, to) => (began[0] ?? -Infinity) >= from && (began[1] ?? Infinity) <= to,
  held: ({ began, ended }, from, to) =>
    (began[1] ?? Infinity) <= to && (ended[0] ?? began[0] ?? -Infinity) >= from,
};

class Filters {
  static FOLDED_AWAY = ["from", "to", "section", "confidence"];

  constructor(events, onChange) {
    this.form = byId("filters");
    this.fields = this.form.elements;
    this.words = new Map(events.map((event) => [event, searchable(event)]));
    this.offer(events);
    this.defaults = new FormData(this.form);
    this.form.addEventListener("input", onChange);
    this.form.addEventListener("submit", (submit) => submit.preventDefault());
    byId("clear").addEventListener("click", () => {
      this.settings = new URLSearchParams({ order: this.fields.order.value });
      onChange();
    });
    byId("unfold").addEventListener("click", () => this.unfold(byId("more").hidden));
  }

  /** The sections, statuses and types that these events have. */
  offer(events) {
    const named = new Set(events.flatMap((event) => event.mentions.map((each) => each.section)));
    this.sections = [...named].sort((a, b) => (a ?? "").localeCompare(b ?? ""));
    for (const [value, name] of this.sections.entries()) {
      this.fields.section.append(html("option", { value }, name ?? "(no section)"));
    }
    for (const value of [...new Set(events.map(statusGroup))].filter(Boolean).sort()) {
      const name = statusName(value).replace(/^./, (first) => first.toUpperCase());
      byId("unreal").append(html("option", { value }, name));
    }
    this.isTyped = events.some((event) => event.type);
    const lanes = this.isTyped ? inLanes(events).filter((item) => item.isHeading) : [];
    const chips = lanes.map(({ lane, name }) => {
      const box = html("input", { type: "checkbox", name: "type", value: lane });
      return html("label", { class: "chip", "data-lane": lane }, box, name, html("span", {}));
    });
    fill(byId("types"), chips).hidden = this.fields.order.hidden = !this.isTyped;
  }

  unfold(wanted) {
    byId("more").hidden = !wanted;
    byId("unfold").setAttribute("aria-expanded", wanted);
  }

  /** The fields that are not at their defaults. */
  get settings() {
    const isSet = ([name, value]) => value !== this.defaults.get(name);
    return new URLSearchParams([...new FormData(this.form)].filter(isSet));
  }

  set settings(wanted) {
    this.form.reset();
    for (const field of this.form.querySelectorAll("[name]")) {
      const values = wanted.getAll(field.name);
      const isOffered = !field.options || [...field.options].some((it) => it.value === values[0]);
      if (field.type === "checkbox") field.checked = values.includes(field.value);
      else if (values.length && isOffered) field.value = values[0];
    }
    if (Filters.FOLDED_AWAY.some((name) => wanted.has(name))) this.unfold(true);
  }

  get inLanes() {
    return this.isTyped && this.fields.order.value === "type";
  }

  /** The events that pass, of how many, and how many more would but for not being factual. */
  apply(events) {
    const { search, status, section, confidence, certainty } = this.fields;
    const words = folded(search.value).split(/\s+/);
    const [least, wanted] = [confidence.valueAsNumber, this.sections[section.value]];
    const [from, to] = unbounded(this.range);
    const found = events.filter(
      (event) =>
        words.every((word) => this.words.get(event).includes(word)) &&
        (event.confidence ?? 1) >= least &&
        (!section.value || event.mentions.some((mention) => mention.section === wanted)) &&
        from <= to &&
        DATE_TESTS[certainty.value](event, from, to),
    );
    const types = this.settings.getAll("type");
    const hasType = (event) => (types.length ? types.includes(laneOf(event)) : !isOther(event));
    const hasStatus = STATUSES[status.value] ?? ((event) => statusGroup(event) === status.value);
    const passing = found.filter(hasStatus);
    const listed = passing.filter(hasType);
    this.tell(passing);
    return {
      listed,
      all: events.filter((event) => !isOther(event) || types.includes("other")).length,
      notFactual: status.value === "factual" ? found.filter(hasType).length - listed.length : 0,
    };
  }

  /** Show what the form has come to: each type's count, and anything wrong with the dates. */
  tell(passing) {
    for (const chip of byId("types").children) {
      const own = passing.filter((event) => laneOf(event) === chip.dataset.lane);
      chip.lastChild.textContent = number(own.length);
    }
    const set = [...this.settings.keys()].filter((name) => name !== "order");
    const inUse = set.filter((name) => Filters.FOLDED_AWAY.includes(name)).length;
    byId("in-use").textContent = inUse ? ` (${inUse})` : "";
    byId("clear").hidden = !set.length;
    byId("least").textContent = this.fields.confidence.valueAsNumber.toFixed(2);
    for (const field of [this.fields.from, this.fields.to]) {
      field.setAttribute("aria-invalid", isNoDate(field));
    }
    byId("fault").textContent = this.fault;
    for (const id of ["download", "copy"]) byId(id).disabled = this.fault !== "";
  }

  /** The first and last day asked for; null where the field is empty or holds no date. */
  get range() {
    const fields = [this.fields.from, this.fields.to];
    return fields.map((field, side) => readDays(field.value.trim())?.[side] ?? null);
  }

  get fault() {
    const field = [this.fields.from, this.fields.to].find(isNoDate);
    const advice = "Write 2023, 2023-03 or 2023-03-14.";
    if (field) return `“${field.value.trim()}” is not a date, so it filters nothing. ${advice}`;
    const [from, to] = unbounded(this.range);
    return from > to ? "The first date is after the last." : "";
  }

  /** The filters in a line, for the printout. */
  get description() {
    const { search, status, certainty, section, confidence } = this.fields;
    const chosen = (menu) => menu.selectedOptions[0].text;
    return [
      `Status: ${chosen(status)}`,
      this.settings.getAll("type").map((lane) => LANES.get(lane)).join(", "),
      search.value.trim() && `Search: ${search.value}`,
      extent(this.range) && `${chosen(certainty)}: ${rangeName(...this.range)}`,
      section.value && `Section: ${chosen(section)}`,
      confidence.valueAsNumber && `Confidence at least ${confidence.value}`,
      this.fault,
    ].filter(Boolean).join(" · ");
  }
}

const isNoDate = ({ value }) => value.trim() !== "" && !readDays(value.trim());

function searchable({ name, side, concept, conceptId, mentions }) {
  const wordings = new Set(mentions.map((mention) => spanName(mention.span)));
  return folded([name, side, concept, conceptId, ...wordings].join(" "));
}
