// The printout: every listed row, where the screen draws only those in sight.

const PAPER_TRACK_WIDTH = 290; // As in paper.css.

function drawPaper({ rows, scale, filters, noteDays, dated }) {
  const line = (...cells) => html("tr", {}, html("td", {}, ...cells));
  const axis = html("div", { class: "axis" }, dated && axisShapes(scale, PAPER_TRACK_WIDTH, noteDays));
  const titles = ["What", "When"].map((title) => html("div", {}, title));
  const body = rows.map((item) => {
    if (item.isHeading) return filled(line(laneHeading(item)), { class: "leads" }, []);
    const cells = eventCells(item, scale, !filters.inLanes);
    if (dated) cells.at(-1).prepend(...ruleShapes(scale, PAPER_TRACK_WIDTH));
    return line(html("div", eventAttributes(item), cells));
  });
  fill(
    byId("paper"),
    html("p", {}, `${byId("count").textContent} · ${filters.description}`),
    html("div", { class: "keys" }, [...byId("keys").children].map((key) => key.cloneNode(true))),
    html(
      "table",
      {},
      html("thead", {}, line(html("div", { class: "columns heading" }, titles, axis))),
      html("tbody", {}, body),
    ),
  );
}

/** A print preview may announce itself by either sign, or by both. */
function printWhenAsked(timeline) {
  const draw = (wanted) => {
    if (!wanted) fill(byId("paper"));
    else if (!byId("paper").firstChild) drawPaper(timeline);
  };
  addEventListener("beforeprint", () => draw(true));
  addEventListener("afterprint", () => draw(false));
  matchMedia("print").addEventListener("change", ({ matches }) => draw(matches));
}
