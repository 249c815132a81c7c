// A note's graph, a span a row. Arrows run from child to parent, as their labels read: to reference
// times on the left, and to reference events on the right. A span has one parent on each side, so a
// label on the child's row never meets another, however long the note. A parent's arrows share one
// trunk. DocTime, whose trunk would run the length of the note, is named in the label instead.

const GRAPH = { row: 30, side: 136, label: 92, lane: 9, leaves: 16, arrives: 23, beyond: 999 };

class Graph {
  constructor(onChoose) {
    this.list = new List(byId("nodes"), GRAPH.row, (span, row) => this.row(span, row), onChoose);
  }

  show(note) {
    const spans = inTextOrder(note.spans.filter(inText));
    const rows = new Map(spans.map((span, row) => [span, row]));
    this.sides = ["timex", "event"].map((slot) => {
      const edges = note.edges.filter((edge) => edge.slot === slot);
      const trunks = layTrunks(edges, rows);
      const lanes = trunks.reduce((most, trunk) => Math.max(most, trunk.lane + 1), 1);
      const spacing = Math.min(GRAPH.lane, (GRAPH.side - GRAPH.label - 4) / lanes);
      return { slot, trunks, spacing, edgeTo: new Map(edges.map((edge) => [edge.child, edge])) };
    });
    this.list.show(spans);
  }

  row(span, row) {
    const [left, right] = this.sides.map((side) => this.side(side, span, row));
    const mark = html("mark", { class: spanClasses(span) }, html("bdi", {}, span.head));
    const title = [spanName(span), span.value].filter(Boolean).join(" = ");
    return html("div", { class: "node-columns", title }, left, mark, right);
  }

  /** One row's slice of one side. */
  side({ slot, trunks, spacing, edgeTo }, span, row) {
    const x = (distance) => (slot === "timex" ? GRAPH.side - distance : distance);
    const [edge, { chosen }] = [edgeTo.get(span), this.list];
    const lines = trunks
      .filter((trunk) => trunk.top <= row && row <= trunk.bottom)
      .flatMap((trunk) => {
        const lane = x(GRAPH.label + trunk.lane * spacing);
        const y = trunk.parent === span ? GRAPH.arrives : GRAPH.leaves;
        const [top, bottom] = [row > trunk.top ? 0 : y, row < trunk.bottom ? GRAPH.beyond : y];
        const lit = trunk.parent === chosen || trunk.parent === edgeTo.get(chosen)?.parent;
        const head = `M${x(6)} ${y - 3}L${x(1)} ${y}L${x(6)} ${y + 3}`;
        const stem = trunk.parent === span ? `M${x(1)} ${y}H${lane}${head}` : "";
        const line = svg("path", { class: classes({ lit }), d: `M${lane} ${top}V${bottom}${stem}` });
        if (edge?.parent !== trunk.parent) return [line];
        return [line, arrow(edge, lane, x, span === chosen || trunk.parent === chosen)];
      });
    return svg("svg", { class: slot, width: GRAPH.side }, lines, edge?.parent && edgeLabel(edge, x));
  }
}

function arrow(edge, lane, x, lit) {
  const name = classes({ arrow: true, lit, contradicted: edge.contradicted });
  return svg("path", { class: name, d: `M${lane} ${GRAPH.leaves}H${x(0)}` });
}

function edgeLabel({ parent, label, contradicted }, x) {
  const named = !inText(parent);
  if (named && label === "Depend-on") return null; // True of nearly every time.
  const place = { x: x(6), y: GRAPH.leaves + (named ? 3 : -4) };
  const words = named ? `${relationName(label)} ${spanName(parent)}` : relationName(label);
  return svg("text", { class: classes({ contradicted, named }), ...place }, words);
}

/** For each parent, the rows that its trunk spans, and the innermost lane that is free there. */
function layTrunks(edges, rows) {
  const trunks = new Map();
  for (const { parent, child } of edges.filter((edge) => inText(edge.parent) && inText(edge.child))) {
    const { top, bottom } = trunks.get(parent) ?? { top: rows.get(parent), bottom: rows.get(parent) };
    const row = rows.get(child);
    trunks.set(parent, { parent, top: Math.min(top, row), bottom: Math.max(bottom, row) });
  }
  const lanes = [];
  const shortFirst = [...trunks.values()].sort((a, b) => a.bottom - a.top - (b.bottom - b.top));
  for (const trunk of shortFirst) {
    const isFree = (taken) => !taken.subarray(trunk.top, trunk.bottom + 1).includes(1);
    if (!lanes.some(isFree)) lanes.push(new Uint8Array(rows.size));
    trunk.lane = lanes.findIndex(isFree);
    lanes[trunk.lane].fill(1, trunk.top, trunk.bottom + 1);
  }
  return shortFirst;
}
