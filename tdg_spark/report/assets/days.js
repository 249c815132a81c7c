// Calendar days, counted from 1970 in UTC so that no time zone shifts them. Null is unbounded.

const DAY_MS = 86400000;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

function calendar(day) {
  const date = new Date(day * DAY_MS);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth(), date: date.getUTCDate() };
}

/** Date.UTC would read the year 25 as 1925. */
const dayOf = (year, month, date) => new Date(0).setUTCFullYear(year, month, date) / DAY_MS;

function dayName(day) {
  if (day === null) return "undated";
  const { year, month, date } = calendar(day);
  return `${date} ${MONTHS[month]} ${year}`;
}

const isoDay = (day) => (day === null ? "" : new Date(day * DAY_MS).toISOString().slice(0, 10));

/** The first and last day of "2023", "2023-03", "2023-03-14" or "14 Mar 2023". Null if no date. */
function readDays(text) {
  const figures = /^(?<year>\d{4})(?:[-/](?<month>\d\d?)(?:[-/](?<date>\d\d?))?)?$/.exec(text);
  const worded = /^(?:(?<date>\d\d?) +)?(?<name>[a-z]{3}) +(?<year>\d{4})$/i.exec(text);
  if (!figures && !worded) return null;
  const { year, month, name, date } = (figures ?? worded).groups;
  if (!month && !name) return +year ? [dayOf(+year, 0, 1), dayOf(+year, 11, 31)] : null;
  const index = name ? MONTHS.findIndex((it) => it.toLowerCase() === name.toLowerCase()) : month - 1;
  const first = dayOf(+year, index, +(date ?? 1));
  if (!+year || calendar(first).month !== index) return null;
  return [first, date ? first : dayOf(+year, index + 1, 0)];
}

/** The least and the greatest of some days. Null if none is known. */
function extent(days) {
  const known = days.filter((day) => day !== null);
  return known.length ? [Math.min, Math.max].map((pick) => known.reduce((a, b) => pick(a, b))) : null;
}

/** Inclusive bounds in the fewest words that keep them exact: a whole year is "2018". */
function rangeName(first, last) {
  if (first === last) return dayName(first);
  if (first === null) return `by ${dayName(last)}`;
  if (last === null) return `from ${dayName(first)}`;
  const [from, to] = [calendar(first), calendar(last)];
  const wholeMonths = from.date === 1 && calendar(last + 1).date === 1;
  const wholeYears = wholeMonths && from.month === 0 && to.month === 11;
  const parts = ({ year, month, date }) =>
    [date, MONTHS[month], year].slice(wholeYears ? 2 : wholeMonths ? 1 : 0);
  const [start, end] = [parts(from), parts(to)];
  while (start.length && start.at(-1) === end[start.length - 1]) start.pop();
  return start.length ? `${start.join(" ")} – ${end.join(" ")}` : end.join(" ");
}

/** Round days between two others, each with its label. A whole date needs `gap` days of room. */
function ticksBetween(first, last, gap) {
  const { year, month } = calendar(first);
  const days = [1, 2, 4, 7, 14].find((step) => step >= gap);
  const steps = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12000];
  const months = steps.find((step) => step * 30 >= gap * (step < 12 ? 0.76 : 0.55)) ?? 60000;
  const nth = days
    ? (n) => (Math.floor(first / days) + n) * days
    : (n) => dayOf(0, (Math.floor((year * 12 + month) / months) + n) * months, 1);
  const words = days ? 3 : months < 12 ? 2 : 1;
  const ticks = [];
  for (let n = 0; nth(n) < last; n++) {
    const label = dayName(nth(n)).split(" ").slice(-words).join(" ");
    if (nth(n) >= first) ticks.push({ day: nth(n), label });
  }
  return ticks;
}
