// The chosen event: its dates, any conflict between them, and every mention behind it.

class Evidence {
  static CONTEXT = { before: 36, after: 120 };

  constructor(onChoose) {
    this.onChoose = onChoose;
    this.list = new List(byId("mentions"), 44, (mention) => this.row(mention), onChoose);
  }

  mark(mention) {
    if (mention.event !== this.event) this.show(mention.event);
    this.list.mark(mention);
  }

  show(event) {
    this.event = event;
    const notes = new Set(event.mentions.map((mention) => mention.span.note));
    const facts = {
      Began: rangeName(...event.began),
      Ended: event.ended.every((day) => day === null) ? "not known" : rangeName(...event.ended),
      Likely: guessName(event),
      Confidence: event.confidence?.toFixed(2) ?? "not known",
      Evidence: `${counted(event.mentions.length, "mention")} in ${counted(notes.size, "note")}`,
    };
    const pairs = Object.entries(facts).filter(([, fact]) => fact).map(([term, fact]) =>
      html("div", {}, html("dt", {}, term), html("dd", {}, fact)),
    );
    const type = event.type && html("span", { class: "badge" }, event.type);
    fill(
      byId("facts"),
      html("h2", {}, html("bdi", {}, event.name), type, badges(event)),
      html("dl", {}, pairs),
      event.conflicting && this.conflict(event),
    );
    this.list.element.hidden = false;
    this.list.show(event.mentions);
  }

  conflict(event) {
    const claims = conflicts(event);
    const buttons = claims.map(({ bounds, mentions }) => {
      const times = mentions.length > 1 ? ` ×${number(mentions.length)}` : "";
      const button = html("button", { class: "link" }, rangeName(...bounds), times);
      button.addEventListener("click", () => this.onChoose(mentions[0]));
      return button;
    });
    const matter = claims.length ? `when it ${claims[0].side}: ` : "its dates.";
    return html("p", { id: "conflict" }, `The mentions disagree on ${matter}`, buttons);
  }

  row({ span, section, copied, began, ended }) {
    const { text, day, id } = span.note;
    const { before, after } = Evidence.CONTEXT;
    const lead = text.slice(Math.max(span.start - before, 0), span.start);
    const isOfEnd = conflicts(this.event)[0]?.side === "ended";
    const [side, bounds] = isOfEnd ? ["ended", ended] : ["began", began];
    const says = bounds.some((each) => each !== null) && `${side} ${rangeName(...bounds)}`;
    return html(
      "div",
      { title: `Note ${id}\nBegan: ${rangeName(...began)}\nEnded: ${rangeName(...ended)}` },
      html(
        "div",
        { class: "source" },
        html("b", {}, dayName(day)),
        html("bdi", { class: "quiet" }, section),
        copied && html("span", { class: "badge" }, "copied"),
        html("span", { class: "says" }, says || "undated"),
      ),
      html(
        "div",
        { class: "quote" },
        span.start > before ? `…${lead.replace(/^\S*\s|^[\udc00-\udfff]/, "")}` : lead,
        html("mark", { class: "same" }, spanName(span)),
        text.slice(span.end, span.end + after),
      ),
    );
  }
}

/** The best guess at an event's days. Null where there is none, or the bounds say as much. */
function guessName({ likely: [first, last], dayOfStory, began, ended }) {
  if (first === null && last === null) return dayOfStory === null ? null : `day ${dayOfStory}`;
  const isSettled = (day, [from, to]) => day === null || (day === from && day === to);
  if (isSettled(first, began) && isSettled(last, ended)) return null;
  if (first === null) return `ended ${dayName(last)}`;
  return last === null || last === first ? dayName(first) : `${dayName(first)} to ${dayName(last)}`;
}
