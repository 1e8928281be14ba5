// What one step changed, side by side or in one column.

const CONTEXT = 2;
const MORE_CONTEXT = 20;
const ROW_HEIGHT = 36;

/** Each row's `kind`, as in diff.py, and its line `numbers` on both sides. */
function diffRows({ rows, rewired }) {
  let [i, j, r] = [0, 0, 0];
  return Array.from(rows, (kind) => ({
    kind,
    numbers: [kind === "+" ? null : i++, kind === "-" ? null : j++],
    places: "~!".includes(kind) ? rewired[r++] : [],
  }));
}

/** Splits a list where `key` changes. */
function runsOf(items, key) {
  const runs = [];
  items.forEach((item, i) => (i && key(item) === key(items[i - 1]) ? runs.at(-1).push(item) : runs.push([item])));
  return runs;
}

/** Puts the unchanged rows that are far from any change into gaps. */
function withGaps(rows) {
  return runsOf(rows, (row) => row.kind === "=").flatMap((same, i, runs) => {
    const [from, to] = [i ? CONTEXT : 0, same.length - (i < runs.length - 1 ? CONTEXT : 0)];
    if (same[0].kind !== "=" || to - from < 2) return same;
    return [...same.slice(0, from), { hidden: same.slice(from, to) }, ...same.slice(to)];
  });
}

function diffCells({ kind, numbers, places }, programs) {
  const texts = numbers.map((number, side) => programs[side].lines[number]);
  const opName = (text) => text.match(/^ *(?:%[^="]*= )?([^ (]*)/)[1];
  const isEdit = kind === "!" && (opName(texts[0]) === opName(texts[1]) || texts.every((text) => text.length > LONG));
  const words = isEdit ? wordMarks(...texts) : [[], []];
  const marks = texts.map((text, side) => (isEdit || kind === "~" ? [...words[side], ...valueMarks(text, places)] : []));
  return ["before", "after"].map((name, side) => {
    const number = numbers[side];
    if (number === null) return h("div.line.blank");
    const style = { "=": "same", "~": "rewired" }[kind] ?? ["removed", "added"][side];
    const href = address({ program: programs[side].index, line: number + 1 });
    return h(`div.line.${name}.${style}`, h("a", { href, title: "Show in the graph" }, number + 1), h("span", code(texts[side], marks[side])));
  });
}

function gap(hidden, programs) {
  const opening = (label, items) =>
    button(label, () => {
      const opened = h("div", { tabindex: -1 }, diffBody(items, programs));
      element.replaceWith(opened);
      opened.focus({ preventScroll: true });
    });
  const n = MORE_CONTEXT;
  const isLong = hidden.length > 2 * n;
  const element = h("div.gap",
    isLong && opening(`↓ next ${n}`, [...hidden.slice(0, n), { hidden: hidden.slice(n) }]),
    opening(`Show ${plural(hidden.length, "unchanged line")}`, hidden),
    isLong && opening(`↑ last ${n}`, [{ hidden: hidden.slice(0, -n) }, ...hidden.slice(-n)]));
  return element;
}

/** A run of changed rows is one grid, so that in one column its removed lines come first. */
function diffBody(items, programs) {
  const draw = (some) =>
    runsOf(some, (item) => (item.hidden || item.kind === "~" ? item : item.kind === "=")).map((rows) =>
      rows[0].hidden ? gap(rows[0].hidden, programs) : h("div.rows", rows.map((row) => diffCells(row, programs))),
    );
  return lazy(items, draw, ROW_HEIGHT);
}

async function changes(step) {
  if (step.failed) return h("p.empty", "This step failed, so it has no result to compare.");
  if (!step.diff) return h("p.empty", "Nothing changed.", h("small", "Locations are not compared."));
  const [diff, ...programs] = await Promise.all([unpack(step.diff), stored(step.program - 1), stored(step.program)]);
  const rows = diffRows(diff);
  const key = (style, kinds, label = style) => {
    const n = rows.filter((row) => kinds.includes(row.kind)).length;
    return n > 0 && h(`span.key.${style}`, `${count(n)} ${label}`);
  };
  const head = h("header",
    h("p", "Before", key("removed", "-!")),
    h("p", "After", key("added", "+!"), key("rewired", "~", "with other operands")));
  return [
    h("p.note", `Renumbered values and locations are not changes. A checksum stands for a constant of more than ${run.elements} elements.`),
    h("div.card.diff", head, diffBody(withGaps(rows), programs)),
  ];
}
