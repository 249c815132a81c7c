// The form that chooses which events are listed.

class Filters {
  constructor(events, onChange) {
    const form = byId("filters");
    this.fields = form.elements;
    const named = new Set(events.flatMap((event) => event.mentions.map((each) => each.section)));
    this.sections = [...named].sort((a, b) => (a ?? "").localeCompare(b ?? ""));
    for (const [value, name] of this.sections.entries()) {
      this.fields.section.append(html("option", { value }, name ?? "(no section)"));
    }
    this.words = new Map(events.map((event) => [event, searchable(event)]));
    form.addEventListener("input", onChange);
    // This field stands outside the form's element, so its input does not reach that.
    this.fields.other.addEventListener("input", onChange);
    byId("other").hidden = !events.some(isOther);
    form.addEventListener("submit", (submit) => submit.preventDefault());
    // The fields still have their old values while the event is handled.
    form.addEventListener("reset", () => setTimeout(onChange));
  }

  /** The events that pass, and how many more would but for being factual or not. */
  apply(events) {
    const { search, status, section, confidence, other } = this.fields;
    const words = folded(search.value).split(/\s+/);
    const [least, wanted] = [confidence.valueAsNumber, this.sections[section.value]];
    const inRange = this.dateTest();
    byId("least").textContent = least.toFixed(2);
    const found = events.filter(
      (event) =>
        (other.checked || !isOther(event)) &&
        words.every((word) => this.words.get(event).includes(word)) &&
        (event.confidence ?? 1) >= least &&
        (!section.value || event.mentions.some((mention) => mention.section === wanted)) &&
        inRange(event.began),
    );
    const listed = found.filter(Filters.STATUS[status.value]);
    return { listed, notFactual: status.value === "factual" ? found.length - listed.length : 0 };
  }

  static STATUS = {
    factual: (event) => !event.status,
    other: (event) => event.status,
    conflicting: (event) => event.conflicting,
    all: () => true,
  };

  /** The first and last day asked for; null where the field is empty. */
  get range() {
    const fields = [this.fields.from, this.fields.to];
    return fields.map((field) => (field.value ? field.valueAsNumber / DAY_MS : null));
  }

  dateTest() {
    const [from, to] = [this.range[0] ?? -Infinity, this.range[1] ?? Infinity];
    if (from > to) return () => false;
    return this.fields.certainty.value === "certainly"
      ? ([first, last]) => (first ?? -Infinity) >= from && (last ?? Infinity) <= to
      : ([first, last]) => (first ?? -Infinity) <= to && (last ?? Infinity) >= from;
  }
}

/** Without case or accents. */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function searchable(event) {
  const wordings = new Set(event.mentions.map((mention) => spanName(mention.span)));
  return folded([event.name, ...wordings].join(" "));
}
