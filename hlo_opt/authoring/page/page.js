// The fragment is the whole state: nothing, #step=N, or #firing=N.

const run = JSON.parse(document.getElementById("data").textContent);
const { steps, limits } = run;
const BATCH = 400;

steps.forEach((step, index) => {
  step.number = index + 1;
  step.before = index ? steps[index - 1].cost : run.cost;
  step.ran = step.failed || step.cost !== null;
  step.rules = Object.values(step.rules).sort((a, b) => b.count - a.count);
  step.fired = sum(step.rules.map((rule) => rule.count));
  step.firings = step.rules.flatMap((rule) => rule.samples.map((s) => ({ ...s, rule, step })));
});
const firings = steps.flatMap((step) => step.firings);

// Pieces

/** `h("td.number", {title}, ...children)`; the attributes may be left out. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, attributes, children);
}

function sum(numbers) {
  return numbers.reduce((a, b) => a + b, 0);
}

function scaled(base, units) {
  return (value) => {
    let power = 0;
    for (; value >= 1000 && power < units.length - 1; power++) value /= base;
    return `${Number(value.toPrecision(3))} ${units[power]}`.trim();
  };
}

const count = (n) => n.toLocaleString("en");
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
const duration = (s) => (s < 1 ? `${(s * 1000).toFixed(s < 0.01 ? 1 : 0)} ms` : `${s.toFixed(2)} s`);
const bytes = scaled(1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"]);
const COSTS = [
  ["ops", "Ops", count],
  ["flops", "Estimated FLOPs", scaled(1000, ["", "k", "M", "G", "T", "P"])],
  ["written", "Bytes written", bytes],
  ["constants", "Constants", bytes],
];

const toStep = (step) => (step ? `#step=${step.number}` : "#");
const toFiring = (firing) => `#firing=${firing.number}`;
const link = (href, isCurrent, ...children) =>
  h("a", { href, "aria-current": isCurrent && "true" }, children);
const table = (kind, titles, rows) =>
  h(`table.${kind}`, h("thead", h("tr", titles.map((title) => h("th", title)))), h("tbody", rows));

function change(before, after) {
  if (before === after) return null;
  const percent = (100 * Math.abs(after - before)) / before;
  const size = !before ? "new" : percent < 0.1 ? "<0.1%" : `${percent.toFixed(percent < 10 ? 1 : 0)}%`;
  return after < before ? h("span.down", `↓ ${size}`) : h("span.up", `↑ ${size}`);
}

function tiles(before, after, seconds) {
  const tile = (title, value, note) => h("div", h("dt", title), h("dd", value), h("dd.note", note));
  const costs = COSTS.map(([key, title, format]) => {
    const delta = change(before[key], after[key]);
    return tile(title, format(after[key]), delta ? [delta, ` from ${format(before[key])}`] : "unchanged");
  });
  return h("dl.tiles", costs, tile("Time", duration(seconds)));
}

function messages(step) {
  return step.messages.map(([kind, text]) => h(`p.message.${kind}`, h("b", `${kind}: `), text));
}

// The whole run

function navigation(chosen) {
  const entries = steps.map((step) => {
    const ops = step.cost ? step.cost.ops - step.before.ops : 0;
    const badge = step.failed
      ? h("span.failed", "failed")
      : ops !== 0 && h("span.note", `${ops < 0 ? "−" : "+"}${count(Math.abs(ops))}`);
    const name = h(step.diff || step.failed ? "span.name" : "span.name.idle", { title: step.name }, step.name);
    return link(toStep(step), step === chosen, h("span.index", step.number), name, badge);
  });
  return [link("#", !chosen, h("span.index"), h("span.name", "Overview")), entries];
}

function stepRow(step, slowest) {
  const name = h("td", link(toStep(step), false, step.name));
  if (!step.cost) {
    const state = step.failed ? h("span.failed", "failed") : "not run";
    return h("tr.idle", name, h("td", { colspan: 6 }, state));
  }
  const costs = COSTS.map(([key, , format]) => {
    const delta = change(step.before[key], step.cost[key]);
    return h(delta ? "td" : "td.idle", delta, " ", format(step.cost[key]));
  });
  const bar = h("i");
  bar.style.width = `${(100 * step.seconds) / slowest}%`;
  const time = h("td", duration(step.seconds), h("span.bar", bar));
  return h(step.diff ? "tr" : "tr.idle", name, costs, h("td", step.fired ? count(step.fired) : ""), time);
}

function overview() {
  const last = steps.findLast((step) => step.cost)?.cost ?? run.cost;
  const seconds = steps.map((step) => step.seconds);
  const fired = sum(steps.map((step) => step.fired));
  const initial = COSTS.map(([key, , format]) => h("td", format(run.cost[key])));
  const input = h("tr", h("td", "input"), initial, h("td", { colspan: 2 }));
  const rules = new Map();
  for (const rule of steps.flatMap((step) => step.rules)) {
    const first = rules.get(rule.name) ?? { ...rule, count: 0 };
    rules.set(rule.name, { ...first, count: first.count + rule.count });
  }
  const ruleRows = [...rules.values()]
    .sort((a, b) => b.count - a.count)
    .map((rule) =>
      h("tr", h("td", link(toFiring(rule.samples[0]), false, rule.name)), h("td.equation", rule.equation), h("td", count(rule.count))),
    );
  const titles = ["Step", ...COSTS.map(([, title]) => title), "Firings", "Time"];
  return [
    h("h1", "Overview", h("small", `${plural(steps.length, "step")}, ${plural(fired, "firing")}`)),
    steps.filter((step) => step.failed).map(messages),
    tiles(run.cost, last, sum(seconds)),
    h("h2", "Cost after each step", h("small", "Rule passes are slower than usual here, as each reads and writes the whole program.")),
    h("div.card", table("list", titles, [input, steps.map((step) => stepRow(step, Math.max(...seconds)))])),
    rules.size > 0 && [h("h2", "Firings by rule"), h("div.card", table("list.rules", ["Rule", "Equation", "Firings"], ruleRows))],
  ];
}

// One step

/** A line of MLIR, with the op's name stressed and its types dimmed. */
function code(text, marks = []) {
  const parts = [];
  let end = 0;
  for (const found of text.matchAll(/"[^"]*"|%[\w$.-]+|(tensor<[^<>]*>)|\b([a-z_]+\.[a-z_.\d]+)/g)) {
    const isMarked = marks.some(([start]) => start === found.index);
    const tag = isMarked ? "mark" : found[1] ? "span.type" : found[2] ? "b" : null;
    if (!tag) continue;
    parts.push(text.slice(end, found.index), h(tag, found[0]));
    end = found.index + found[0].length;
  }
  return [parts, text.slice(end)];
}

function diffRow(row) {
  if (typeof row === "number") return h("tr.gap", h("td", { colspan: 4 }, plural(row, "unchanged line")));
  const [kind, before, after] = row;
  const side = (line, changed) => {
    const style = !line ? "blank" : kind === "changed" ? changed : kind;
    return [h(`td.number.${style}`, line?.[0]), h(`td.${style}`, line && code(line[1], line[2]))];
  };
  return h("tr", side(before, "removed"), side(after, "added"));
}

/** Rows come in batches, since a browser takes seconds to lay out thousands of them. */
function batch(rows) {
  const first = rows.slice(0, BATCH).map(diffRow);
  if (rows.length <= BATCH) return first;
  const button = h("button", `Show more (${plural(rows.length - BATCH, "row")} to go)`);
  const more = h("tr.gap", h("td", { colspan: 4 }, button));
  button.addEventListener("click", () => {
    const next = batch(rows.slice(BATCH));
    more.replaceWith(...next);
    next[0].tabIndex = -1;
    next[0].focus();
  });
  return [...first, more];
}

function changes(step) {
  if (step.failed) return h("p.empty", "This step failed, so it has no result to compare.");
  const elided = `Locations and constants of more than ${limits.elements} elements are left out`;
  if (!step.diff?.rows.length) return h("p.empty", "No line changed.", h("small", `${elided}.`));
  const { rows, removed, added, rewired, omitted } = step.diff;
  const head = h(
    "tr",
    h("th", { colspan: 2 }, "Before", h("span.key.removed", `${count(removed)} removed`)),
    h("th", { colspan: 2 }, "After", h("span.key.added", `${count(added)} added`),
      rewired > 0 && h("span.key.rewired", `${count(rewired)} with other operands`)),
  );
  const columns = h("colgroup", h("col.number"), h("col"), h("col.number"), h("col"));
  const cut = omitted > 0 && `Only the start is shown: ${plural(omitted, "more changed row")} left out. `;
  return [
    h("p.note", cut && h("b", cut), `Renumbered values are not changes. ${elided}, and lines end at ${limits.columns} characters.`),
    h("div.card", h("table.diff", columns, h("thead", head), h("tbody", batch(rows)))),
  ];
}

function firingView(firing) {
  const { rule, step } = firing;
  const rules = step.rules.map((other) =>
    link(toFiring(other.samples[0]), other === rule, h("span.name", other.name), h("span.note", count(other.count)),
      h("small", { title: other.equation }, other.equation)),
  );
  const pages = rule.samples.map((sample, i) => link(toFiring(sample), sample.number === firing.number, i + 1));
  const capped = rule.count > pages.length && h("span.note", `the first ${pages.length} of ${count(rule.count)}`);
  const side = (title, i, key) =>
    h("figure.card",
      h("figcaption", title, firing.graphs[i].some((box) => box.role === key) && h(`span.key.${key}`, key)),
      h("div.graph", drawGraph(firing.graphs[i], `Dataflow ${title.toLowerCase()} the firing`)),
      h("div.lines", firing.lines[i].map((line) => h("p", code(line)))));
  return h(
    "div.firings",
    h("nav", { "aria-label": "Rules" }, rules),
    h("section",
      h("h2", rule.name, h("small", `firing ${count(firing.number)}`, firing.place && ` at ${firing.place}`)),
      h("p.equation", rule.equation),
      h("nav.pages", { "aria-label": "Firings" }, pages, capped),
      firing.graphs
        ? h("div.sides", side("Before", 0, "removed"), side("After", 1, "added"))
        : h("p.empty", "This rule works on the whole program, so it has no one place to draw.")),
  );
}

function stepView(step, firing) {
  const title = h("h1", step.name, h("small", step.options));
  if (!step.ran) return [title, h("p.empty", "This step did not run, as an earlier one failed.")];
  const tabs = h("nav.tabs", { "aria-label": "Views" }, link(toStep(step), !firing, "Changes"),
    step.fired > 0 && link(toFiring(step.firings[0]), Boolean(firing), "Firings ", h("span.note", count(step.fired))));
  const costs = step.cost && tiles(step.before, step.cost, step.seconds);
  return [title, messages(step), costs, tabs, firing ? firingView(firing) : changes(step)];
}

// Moving about

function selection() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const firing = firings.find(({ number }) => number === Number(wanted.get("firing")));
  return { firing, step: firing?.step ?? steps[Number(wanted.get("step")) - 1] };
}

function show() {
  const { step, firing } = selection();
  const group = document.activeElement.closest("nav")?.getAttribute("aria-label");
  const replace = (id, children) =>
    document.getElementById(id).replaceChildren(fill(new DocumentFragment(), {}, children));
  document.title = printable(`${step?.name ?? "Overview"} · ${run.name} · hlo-opt`);
  replace("name", [run.name]);
  replace("steps", navigation(step));
  replace("main", step ? stepView(step, firing) : overview());
  // The link that had the focus is gone, so its successor takes it.
  const focus = document.querySelector(`nav[aria-label="${group}"] [aria-current]`);
  (focus ?? document.getElementById("main")).focus({ preventScroll: true });
  scrollTo(0, 0);
}

addEventListener("hashchange", show);
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { step, firing } = selection();
  const number = step?.number ?? 0;
  const among = step?.firings ?? firings;
  const go = (target) => target && toFiring(target);
  const target = {
    j: steps[number] && toStep(steps[number]),
    k: toStep(steps[number - 2]),
    n: go(among[among.indexOf(firing) + 1]),
    p: go(among[among.indexOf(firing) - 1]),
    c: toStep(step),
    f: go(among[0]),
  }[event.key];
  if (target) location.hash = target;
});
show();
