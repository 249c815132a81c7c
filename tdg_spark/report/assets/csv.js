// The listed events as a table for a spreadsheet. Columns are named as in the lake.

function tableOf({ kind, name }, events) {
  const columns = {
    ...(kind === "patient" && { patient_id: () => name, event_id: (it) => it.id }),
    event: (it) => it.name,
    side: (it) => it.side,
    concept_id: (it) => it.conceptId,
    concept_name: (it) => it.concept,
    event_type: (it) => it.type,
    status: (it) => it.status ?? "factual",
    earliest: (it) => isoDay(it.began[0]),
    latest: (it) => isoDay(it.began[1]),
    end_earliest: (it) => isoDay(it.ended[0]),
    end_latest: (it) => isoDay(it.ended[1]),
    likely_date: (it) => isoDay(it.likely[0]),
    likely_end: (it) => isoDay(it.likely[1]),
    ended: (it) => it.stopped,
    conflicting: (it) => it.conflicting,
    confidence: (it) => it.confidence,
    first_noted: (it) => isoDay(it.noted[0]),
    last_noted: (it) => isoDay(it.noted[1]),
    mentions: (it) => it.mentions.length,
    note_id: (it) => witness(it).span.note.id,
    quote: (it) => quotation(witness(it).span).join(""),
  };
  const cells = Object.values(columns);
  return [Object.keys(columns), ...events.map((event) => cells.map((cell) => cell(event)))];
}

/** On one line, and never a formula, even where cells are split at ";". */
function spreadsheetCell(value) {
  const line = `${value ?? ""}`.replace(/[\p{Cc}\u2028\u2029]/gu, " ");
  const inert = line.replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return `"${inert.replaceAll('"', '""')}"`;
}

const delimited = (table, separator) =>
  table.map((row) => `${row.map(spreadsheetCell).join(separator)}\r\n`).join("");

/** The file's name says nothing of the patient or the filters. Excel needs the mark to read UTF-8. */
function download(table) {
  const href = URL.createObjectURL(new Blob(["\ufeff", delimited(table, ",")], { type: "text/csv" }));
  html("a", { href, download: "timeline.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function copy(table, button) {
  const written = navigator.clipboard.writeText(delimited(table, "\t"));
  button.textContent = await written.then(() => "Copied", () => "Not allowed");
  setTimeout(() => (button.textContent = "Copy"), 2000);
}
