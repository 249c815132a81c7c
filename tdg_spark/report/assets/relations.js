// An edge's label reads from parent to child. These words read from the child, as a sentence does.

const RELATIONS = {
  BEFORE: "after",
  AFTER: "before",
  OVERLAP: "overlaps",
  SIMULTANEOUS: "same time as",
  CONTAINS: "during",
  "CONTAINS-INV": "spans",
  "CONTAINS-SUBEVENT": "part of",
  "CONTAINS-SUBEVENT-INV": "includes",
  "NOTED-ON": "showed",
  "NOTED-ON-INV": "seen on",
  "BEGINS-ON": "start of",
  "BEGINS-ON-INV": "began at",
  "ENDS-ON": "end of",
  "ENDS-ON-INV": "ended at",
  "BEFORE/OVERLAP": "began during",
  "AFTER/OVERLAP": "ongoing at",
  "Depend-on": "read against",
};

/** A model may be trained on labels of its own. */
const relationName = (label) => RELATIONS[label] ?? label;
