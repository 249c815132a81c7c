// The chosen event: its dates, any conflict between them, and every mention behind it.

class Evidence {
  constructor(onChoose) {
    this.onChoose = onChoose;
    this.list = new List(byId("mentions"), 44, (mention) => this.row(mention), onChoose);
  }

  get mention() {
    return this.list.chosen;
  }

  /** With null, show nothing. */
  mark(mention) {
    const event = mention?.event ?? null;
    document.body.classList.toggle("reviewing", event !== null);
    if (event !== this.event) this.show(event);
    else if (event && !this.list.items.includes(mention)) this.listMentions(false);
    this.list.mark(mention);
  }

  show(event) {
    this.event = event;
    byId("hint").hidden = event !== null;
    byId("chosen").hidden = event === null;
    const claims = event ? conflicts(event) : [];
    this.disputes = new Map(claims.flatMap((claim) => claim.mentions.map((it) => [it, claim])));
    fill(byId("facts"), event ? this.facts(event) : []);
    this.listMentions(false);
  }

  facts(event) {
    const notes = new Set(event.mentions.map((mention) => mention.span.note));
    const facts = {
      ...dateFacts(event),
      Concept: event.conceptId,
      Confidence: event.confidence?.toFixed(2),
      Evidence: `${counted(event.mentions.length, "mention")} in ${counted(notes.size, "note")}`,
    };
    const pairs = Object.entries(facts).filter(([, fact]) => fact).map(([term, fact]) =>
      html("div", {}, html("dt", {}, term), html("dd", {}, fact)),
    );
    const type = event.type && html("span", { class: "type", "data-lane": laneOf(event) }, event.type);
    return [
      html("h2", {}, named(event), type),
      html("dl", {}, pairs),
      event.conflicting && this.conflict(event),
    ];
  }

  /** The first few claims. The list of mentions, which can be of any length, holds the rest. */
  conflict(event) {
    const claims = conflicts(event);
    const buttons = claims.slice(0, CLAIMS_SHOWN).map(({ words, mentions }) => {
      const times = mentions.length > 1 ? ` ×${number(mentions.length)}` : "";
      return linkButton(words + times, () => this.onChoose(mentions[0]));
    });
    const toggle = () => {
      this.listMentions(this.list.items === event.mentions);
      this.onChoose(this.list.items.includes(this.mention) ? this.mention : this.list.items[0]);
    };
    const rest = claims.length - buttons.length;
    const isOverruled = event.mentions.some((mention) => mention.disagrees);
    const lead = isOverruled ? "Overruled by more direct evidence" : "The notes disagree";
    return html(
      "p",
      { id: "conflict" },
      claims.length ? `${lead}: ` : `${lead} on its dates.`,
      buttons,
      rest > 0 && [`and ${number(rest)} more. `, filled(linkButton("", toggle), { id: "disputed" }, [])],
    );
  }

  listMentions(onlyDisputed) {
    const all = this.event?.mentions ?? [];
    const words = onlyDisputed ? "List every mention" : "List only these";
    byId("disputed")?.replaceChildren(words);
    this.list.show(onlyDisputed ? all.filter((mention) => this.disputes.has(mention)) : all);
  }

  row(mention) {
    const { span, section, copied, disagrees } = mention;
    const [lead, words, rest] = quotation(span);
    const { status, began, ended, lasted } = claimsOf(mention);
    // That it began by the day of its note, or by its own end, goes without saying.
    const [first, last] = mention.began;
    const isTrite = first === null && [span.note.day, mention.ended[1]].includes(last);
    const isNew = first !== null && mention.ended[0] === last && mention.ended[1] === null;
    const stated = [status, !isTrite && began, lasted && !isNew && ended].filter(Boolean).join(", ");
    return html(
      "div",
      { title: `Note ${span.note.id}` },
      html(
        "div",
        { class: "source" },
        html("b", {}, dayName(span.note.day)),
        html("bdi", { class: "quiet" }, [noteType(span.note), section].filter(Boolean).join(" · ")),
        copied && badge("copied"),
        disagrees && badge("overruled", "alert"),
        html("span", { class: "says" }, this.disputes.get(mention)?.words ?? stated),
      ),
      html("div", { class: "quote" }, lead, html("mark", { class: "same" }, words), rest),
    );
  }
}

function dateFacts(event) {
  const { began, ended, noted, course, status } = event;
  if (isOnlyNoted(event)) return { Noted: rangeName(...noted) };
  if (!tookPlace(event)) return { [status === "planned" ? "Planned" : "When"]: rangeName(...began) };
  const isOneDay = began[0] !== null && began[0] === ended[1];
  return {
    [isOneDay ? "When" : "Began"]: rangeName(...began),
    Ongoing: course === "ongoing" && `at ${dayName(ended[0])}`,
    Ended: !isOneDay && (course === "ended" || ended[1] !== null) && endName(event),
    Likely: guessName(event),
  };
}
