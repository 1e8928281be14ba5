// Lines of MLIR: their colours, what differs between two, and the folding of long ones.

const LONG = 400;
const MARGIN = 80;
const MAX_EDITS = 300;
const VALUES = /"[^"]*"|(%[\w$.-]+)/g;

/** Stresses the op's name and dims the types. */
function coloured(text) {
  const parts = [];
  let end = 0;
  for (const found of text.matchAll(/"[^"]*"|[%@][\w$.-]+|(tensor<[^<>]*>)|\b([a-z_]+\.[a-z_.\d]+)/g)) {
    if (!found[1] && !found[2]) continue;
    parts.push(text.slice(end, found.index), h(found[1] ? "span.type" : "b", found[0]));
    end = found.index + found[0].length;
  }
  return [parts, text.slice(end)];
}

/** The two ends of a long text, around a button that opens the rest. */
function folded(text, head) {
  if (text.length <= LONG + MARGIN) return coloured(text);
  const middle = text.slice(head, -MARGIN);
  const open = (element) => element.replaceWith(h("span", middle));
  const fold = button(`… ${plural(middle.length, "character")} …`, open, { class: "fold" });
  return [coloured(text.slice(0, head)), fold, coloured(text.slice(-MARGIN))];
}

/** `marks` are [start, end] columns. A fold never hides one. */
function code(text, marks = []) {
  let end = 0;
  const parts = marks.sort((a, b) => a[0] - b[0] || b[1] - a[1]).map(([from, to]) => {
    if (from < end) return null; // It is inside the previous one.
    const before = text.slice(end, from);
    end = to;
    return [folded(before, MARGIN), h("mark", text.slice(from, to))];
  });
  return [parts, folded(text.slice(end), marks.length ? MARGIN : LONG - MARGIN)];
}

const spanOf = (found) => [found.index, found.index + found[0].length];

/** The columns of the values that a line names at those places. */
function valueMarks(text, places) {
  const values = [...text.matchAll(VALUES)].filter((found) => found[1]);
  return places.map((place) => spanOf(values[place]));
}

/** The indices that only `a` has and those that only `b` has, by Myers' algorithm, or else null. */
function edits(a, b) {
  const furthest = new Map([[1, { x: 0 }]]);
  for (let d = 0; d <= MAX_EDITS; d++) {
    for (let k = -d; k <= d; k += 2) {
      const adds = k === -d || (k !== d && furthest.get(k - 1).x < furthest.get(k + 1).x);
      const from = furthest.get(adds ? k + 1 : k - 1);
      let x = from.x + !adds;
      const path = { from, side: Number(adds), index: adds ? x - k - 1 : x - 1 };
      while (x < a.length && a[x] === b[x - k]) x++;
      furthest.set(k, Object.assign(path, { x }));
      if (x < a.length || x - k < b.length) continue;
      const sides = [[], []];
      for (let at = path; at.from.from; at = at.from) sides[at.side].unshift(at.index);
      return sides;
    }
  }
  return null;
}

/** The marks of the words that differ between two lines, apart from the names of values. */
function wordMarks(...texts) {
  const words = texts.map((text) => [...text.matchAll(/%[\w$.-]+|[\w.]{1,64}|\S/g)]);
  const [a, b] = words.map((side) => side.map(([word]) => (word[0] === "%" ? "%" : word)));
  const between = () => {
    const shorter = Math.min(a.length, b.length);
    let [head, tail] = [0, 0];
    while (head < shorter && a[head] === b[head]) head++;
    while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
    return [a, b].map((side) => range(head, side.length - tail));
  };
  return (edits(a, b) ?? between()).map((indices, side) => {
    const marks = [];
    indices.forEach((index, i) => {
      const span = spanOf(words[side][index]);
      if (indices[i - 1] === index - 1) marks.at(-1)[1] = span[1];
      else marks.push(span);
    });
    return marks;
  });
}
