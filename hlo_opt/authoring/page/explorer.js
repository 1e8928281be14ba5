// The view of a program: the search, and the graph around the chosen op.

const FAN = { chosen: 5, other: 3 };
const MAX_BOXES = 60;
const DEPTHS = [1, 2, 3, 4];
const DEFAULT_DEPTH = 2;
const ENTRY = { columns: 120, height: 78 };

const shortName = (node) => node.op.replace(/^(stablehlo|builtin|func)\./, "");
const label = (node) => (node.symbol ? `${shortName(node)} @${node.symbol}` : shortName(node));

/** The nodes that one step up (`above`) or down (`below`) reaches, each with whether it crosses a border. */
function neighbours(node, side, isChosen) {
  const isBorder = isChosen || (side === "above" ? node.place !== null : isExit(node));
  const bodies = isChosen ? [node, ...node.callees] : [];
  // The ways in from the end come first, as an op may have hundreds of operands.
  const found = new Map(side === "above" ? bodies.flatMap((body) => body.exits.map((exit) => [exit, true])) : []);
  const add = (other, crosses) => found.has(other) || found.set(other, crosses);
  for (const { from, to, crosses } of node[side]) if (isBorder || !crosses) add(side === "above" ? from : to, crosses);
  for (const body of side === "below" ? bodies : []) body.arguments.forEach((argument) => add(argument, true));
  return [...found];
}

/** What an argument or a return belongs to. */
function borderOf(node) {
  const { op, symbol, exits, operands, arguments: all } = node.parent;
  if (op !== "stablehlo.while") return op === "func.func" ? `@${symbol}` : shortName(node.parent);
  return node === exits[0] || all.slice(0, operands.length).includes(node) ? "while cond" : "while do";
}

function boxOf(node, role, href) {
  const value = /\.constant$/.test(node.op) && node.text.match(/dense<([^>]{1,16})>/)?.[1];
  const types = node.types.map((type) => type.replace(/^tensor<(.*)>$/, "$1")).slice(0, 4).join(", ");
  const name = node.names[0]?.split("#")[0];
  const detail = value || (node.symbol ? `@${node.symbol}` : node.place !== null || isExit(node) ? `of ${borderOf(node)}` : "");
  return { role, href, op: shortName(node), detail, type: [name, types].filter(Boolean).join(" "), inputs: [], dashed: [] };
}

/** The boxes around a node, nearest first. Of a wide fan, it shows the page that `state` names. */
function surroundings(chosen, state) {
  const to = (node, more) => address({ ...state, op: node.id, above: "", below: "", ...more });
  const boxes = [boxOf(chosen, "chosen", to(chosen))];
  const index = new Map([[chosen, 0]]);
  // Loops and repeated calls make cycles, which a drawing in layers cannot have.
  const feeds = (from, box, seen = new Set()) =>
    from === box || (!seen.has(box) && seen.add(box) && boxes[box].inputs.some((input) => feeds(from, input, seen)));
  const join = (from, user, crosses) => {
    if (boxes[user].inputs.includes(from) || feeds(user, from)) return;
    boxes[user].inputs.push(from);
    boxes[user].dashed.push(crosses);
  };
  const pending = [[chosen, "above", 1], [chosen, "below", 1]];
  for (const [node, side, distance] of pending) {
    if (boxes.length >= MAX_BOXES) break;
    const attach = (other, crosses) => (side === "above" ? join(other, index.get(node), crosses) : join(index.get(node), other, crosses));
    const all = neighbours(node, side, node === chosen);
    const [first, fan] = node === chosen ? [Number(state[side]) || 0, FAN.chosen] : [0, FAN.other];
    const shown = all.slice(first, first + fan);
    const page = (n, word, start) => {
      const href = to(node, node === chosen && { above: state.above, below: state.below, [side]: start });
      if (n > 0) attach(boxes.push({ role: "more", href, op: `${count(n)} ${word}`, detail: "", type: "", inputs: [], dashed: [] }) - 1, false);
    };
    page(first, "earlier", Math.max(0, first - fan));
    for (const [other, crosses] of shown) {
      if (!index.has(other)) {
        index.set(other, boxes.push(boxOf(other, other.place === null ? "kept" : "argument", to(other))) - 1);
        // All users of a crowded node going on would make the drawing too wide to read.
        if (distance < (Number(state.depth) || DEFAULT_DEPTH) && all.length <= FAN.chosen) pending.push([other, side, distance + 1]);
      }
      attach(index.get(other), crosses);
    }
    page(all.length - first - shown.length, "more", first + fan);
  }
  for (const [node, user] of index) {
    for (const value of node.operands) if (index.has(value)) join(index.get(value), user, false);
  }
  return boxes;
}

const preview = ({ text }) => coloured(text.length > ENTRY.columns ? `${text.slice(0, ENTRY.columns)}…` : text);

function details(node, program, to) {
  const list = (title, nodes) => {
    const draw = (some) => some.map((other) => h("a.entry", { href: to(other) }, preview(other)));
    return nodes.length > 0 && h("details", h("summary", `${title} (${count(nodes.length)})`), lazy(nodes, draw, 20));
  };
  const frames = node.location.map((frame) => program.frames[frame]).join(" ← ");
  return h("div.details",
    h("p.source", code(node.text)),
    frames && h("p.source.type", frames),
    list("Operands", node.operands),
    list("Users", [...new Set(node.below.filter((edge) => !edge.crosses).map((edge) => edge.to))]),
    list("Passed from", node.place === null ? [] : node.above.map((edge) => edge.from)),
    list("Arguments", node.arguments),
    list("Returns", node.exits),
    list("Calls", node.callees),
    list("Called by", node.callers));
}

function graphPane(node, program, state) {
  if (!node) return h("p.empty", "Nothing matches.");
  const to = (other) => address({ ...state, op: other.id, above: "", below: "" });
  const path = ancestors(node).map((outer) => [link(to(outer), false, label(outer)), " › "]);
  const depths = DEPTHS.map((depth) => [" ", link(address({ ...state, op: node.id, depth }), depth === (Number(state.depth) || DEFAULT_DEPTH), depth)]);
  return [
    h("header", h("p", path, h("b", label(node))), h("p.idle", "Arrows move, Enter chooses"), h("p", "Depth", depths)),
    h("div.graph", drawGraph(surroundings(node, state), "The neighbours of the chosen op")),
    details(node, program, to),
  ];
}

function resultList(found, program, query) {
  const entry = (node) => {
    const func = ancestors(node).find((outer) => outer.op === "func.func");
    const where = [func && `@${func.symbol}`, program.frames[node.location[0]]].filter(Boolean).join(" · ");
    const href = address({ program: program.index, q: query, op: node.id });
    return h("a.entry", { href, "data-op": node.id }, preview(node), h("small", where));
  };
  return lazy(found, (some) => some.map(entry), ENTRY.height);
}

/** These stay from one op to the next, so that the caret and the list keep their places. */
const explorer = {
  input: h("input", {
    type: "search", "aria-label": "Search", spellcheck: "false",
    placeholder: 'Search for anything, or:  op:dot  %12  type:2x8xf32  attr:"dims = [0]"  loc:attention',
  }),
  tabs: h("nav.tabs", { "aria-label": "Programs" }),
  results: h("div.card.results", { "aria-label": "Results", role: "navigation" }),
  pane: h("section.card"),
};
explorer.view = h("div", h("h1", "Search and graph"), explorer.input, explorer.tabs, h("div.explorer", explorer.results, explorer.pane));

function programName(index) {
  if (index === 0) return run.programs.length > 1 ? "Before" : "Program";
  const isResult = index === run.programs.length - 1 && !steps.some((step) => step.failed);
  const step = steps.find(({ program }) => program === index);
  return isResult ? "After" : `After step ${step.number}, ${step.name}`;
}

/** Loads what the view needs, and gives a function that brings it up to date. */
async function explore({ line, ...state }) {
  const query = state.q ?? "";
  const indices = [...new Set([0, state.program, run.programs.length - 1])];
  const programs = await Promise.all(indices.map((index) => (query || index === state.program) && loadProgram(index)));
  const program = programs[indices.indexOf(state.program)];
  return () => {
    const key = `${program.index} ${query}`;
    if (explorer.key !== key) {
      const found = programs.map((each) => each && search(each, query));
      const tab = (index, i) =>
        link(address({ program: index, q: query }), index === program.index, programName(index),
          query && h("span.note", `${count(found[i].length)} found`));
      Object.assign(explorer, { key, found: found[programs.indexOf(program)] });
      replace(explorer.tabs, indices.map(tab));
      replace(explorer.results, resultList(explorer.found, program, query)).scrollTop = 0;
    }
    const first = query ? explorer.found[0] : (program.nodes.find((node) => node.operands.length) ?? program.nodes[0]);
    const node = program.nodes[state.op] ?? program.owners[line - 1] ?? first;
    explorer.input.value = query;
    explorer.results.querySelector("[aria-current]")?.removeAttribute("aria-current");
    explorer.results.querySelector(`[data-op="${node?.id}"]`)?.setAttribute("aria-current", "true");
    replace(explorer.pane, graphPane(node, program, state));
  };
}

const centreOf = (element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
};

/** Scrolls the drawing, but not the page, to the chosen box. */
function centreGraph() {
  const box = explorer.pane.querySelector(".chosen");
  const graph = explorer.pane.querySelector(".graph");
  if (box) graph.scrollBy(...centreOf(box).map((at, axis) => at - centreOf(graph)[axis]));
  return box;
}

// In the graph, an arrow key moves to the nearest box in its direction.
explorer.pane.addEventListener("keydown", (event) => {
  const [axis, sign] = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] }[event.key] ?? [];
  if (!sign || event.altKey || event.metaKey || !event.target.matches(".box")) return;
  event.preventDefault();
  const here = centreOf(event.target);
  const ahead = [...explorer.pane.querySelectorAll(".box")]
    .map((box) => ({ box, offset: centreOf(box).map((at, i) => at - here[i]) }))
    .filter(({ offset }) => offset[axis] * sign > 1);
  const distance = ({ offset: [x, y] }) => Math.abs(x) + 100 * Math.abs(y); // The nearest layer wins.
  ahead.sort((a, b) => distance(a) - distance(b))[0]?.box.focus();
});

// From the search field, the arrow keys go through the results.
explorer.view.addEventListener("keydown", (event) => {
  const sign = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const stops = [explorer.input, ...explorer.results.querySelectorAll(".entry")];
  if (!sign || !stops.includes(event.target)) return;
  event.preventDefault();
  stops[stops.indexOf(event.target) + sign]?.focus();
});
