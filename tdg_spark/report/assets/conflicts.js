// What the mentions of a conflicting event say against it, or against each other.

const CLAIMS_SHOWN = 3;

/** Each claim has its `words` and `mentions`, the `side` in dispute, and that side's `bounds`. */
function conflicts(event) {
  if (!event.conflicting) return [];
  if (event.conflicts) return event.conflicts;
  const claims = new Map();
  for (const [mention, side] of disputed(event)) {
    const words = claimsOf(mention)[side] || "no date";
    const bounds = side === "status" ? [null, null] : mention[side];
    if (!claims.has(words)) claims.set(words, { words, side, bounds, mentions: [] });
    claims.get(words).mentions.push(mention);
  }
  return (event.conflicts = [...claims.values()]);
}

/** Mentions, each with its side. Where none was overruled, those that cannot all be right. */
function disputed(event) {
  const overruled = event.mentions.filter((mention) => mention.disagrees);
  if (overruled.length) return overruled.map((mention) => [mention, sideOverruled(mention)]);
  return ["began", "ended"].map((side) => rivals(event, side)).find((it) => it.length) ?? [];
}

const unbounded = ([first, last]) => [first ?? -Infinity, last ?? Infinity];

function sideOverruled(mention) {
  const { event } = mention;
  if (mention.status !== event.status) return "status";
  const isApart = (side) => {
    const [own, merged] = [unbounded(mention[side]), unbounded(event[side])];
    return own[1] < merged[0] || own[0] > merged[1];
  };
  return ["began", "ended"].find(isApart) ?? (claimsOf(mention).lasted ? "ended" : "began");
}

function rivals({ mentions }, side) {
  const claims = mentions.map((mention) => unbounded(mention[side]));
  const [, latestFirst] = extent(claims.map(([first]) => first));
  const [earliestLast] = extent(claims.map(([, last]) => last));
  const isRival = (_, at) => claims[at][1] < latestFirst || claims[at][0] > earliestLast;
  return mentions.filter(isRival).map((mention) => [mention, side]);
}
