// The overview of the run, and the view of one step.

const { steps } = run;
steps.forEach((step, index) => {
  step.number = index + 1;
  step.before = index ? steps[index - 1].cost : run.cost;
  step.program = (index ? steps[index - 1].program : 0) + Boolean(step.diff);
  step.ran = step.failed || step.cost !== null;
  step.messages = step.ran ? run.messages.slice(step.first_message, step.last_message ?? undefined) : [];
  for (const message of step.messages) message.step = step;
  step.rules = Object.values(step.rules).sort((a, b) => b.count - a.count);
  step.fired = sum(step.rules.map((rule) => rule.count));
  step.firings = step.rules.flatMap((rule) => rule.samples.map((s) => ({ ...s, rule, step })));
});

function scaled(base, units) {
  return (value) => {
    let power = 0;
    for (; value >= 1000 && power < units.length - 1; power++) value /= base;
    return `${Number(value.toPrecision(3))} ${units[power]}`.trim();
  };
}

const duration = (s) => (s < 1 ? `${(s * 1000).toFixed(s < 0.01 ? 1 : 0)} ms` : `${s.toFixed(2)} s`);
const bytes = scaled(1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"]);
const COSTS = [
  ["ops", "Ops", count],
  ["flops", "Estimated FLOPs", scaled(1000, ["", "k", "M", "G", "T", "P"])],
  ["written", "Bytes written", bytes],
  ["constants", "Constants", bytes],
];

const toStep = (step) => (step ? `#step=${step.number}` : "#overview");
const toFiring = (firing) => `#firing=${firing.number}`;
const toPlace = (program, place) => link(address({ program, q: `loc:"${place}"` }), false, place);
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

function message({ severity, text, line, column, notes, step }) {
  const place = line && [toPlace(0, `${run.name}:${line}:${column}`), ": "];
  const origin = step && h("small", " in ", link(toStep(step), false, step.name));
  return h(`div.message.${severity}`, place, h("b", `${severity}: `), text, origin, notes.map(message));
}

const messages = (all) => h("div.messages", lazy(all, (some) => some.map(message), 46));

// The whole run

/** No error is lost among warnings. A note stays after the message that it explains. */
function worstFirst(all) {
  const groups = [];
  for (const each of all) each.severity === "note" && groups.length ? groups.at(-1).push(each) : groups.push([each]);
  const rank = ([{ severity }]) => ({ error: 0, warning: 1 })[severity] ?? 2;
  return groups.sort((a, b) => rank(a) - rank(b)).flat();
}

function outcome() {
  const failed = steps.find((step) => step.failed);
  const words = { ok: "Succeeded", failed: "Failed", differs: "The results differ", unchecked: "Not checked" };
  const counts = ["error", "warning"].map((kind) => [run.messages.filter((m) => m.severity === kind).length, kind]);
  const facts = [
    failed && `${failed.name} did not finish`,
    run.check && `equivalence check: ${run.check}`,
    ...counts.map(([n, kind]) => n && plural(n, kind)),
  ];
  return h(`p.outcome.${run.status}`, h("b", words[run.status]), facts.map((fact) => fact && ` · ${fact}`).filter(Boolean));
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
    outcome(),
    messages(worstFirst(run.messages)),
    tiles(run.cost, last, sum(seconds)),
    steps.length > 0 && [
      h("h2", "Cost after each step", h("small", "Rule passes are slower than usual here, as each reads and writes the whole program.")),
      h("div.card", table("list", titles, [input, steps.map((step) => stepRow(step, Math.max(...seconds)))])),
    ],
    rules.size > 0 && [h("h2", "Firings by rule"), h("div.card", table("list.rules", ["Rule", "Equation", "Firings"], ruleRows))],
  ];
}

// One step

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
      h("h2", rule.name, h("small", `firing ${count(firing.number)}`, firing.place && [" at ", toPlace(step.program - Boolean(step.diff), firing.place)])),
      h("p.equation", rule.equation),
      h("nav.pages", { "aria-label": "Firings" }, pages, capped),
      firing.graphs
        ? h("div.sides", side("Before", 0, "removed"), side("After", 1, "added"))
        : h("p.empty", "This rule works on the whole program, so it has no one place to draw.")),
  );
}

async function stepView(step, firing) {
  const title = h("h1", step.name, h("small", step.options));
  if (!step.ran) return [title, h("p.empty", "This step did not run, as an earlier one failed.")];
  const tabs = h("nav.tabs", { "aria-label": "Views" }, link(toStep(step), !firing, "Changes"),
    step.fired > 0 && link(toFiring(step.firings[0]), Boolean(firing), "Firings ", h("span.note", count(step.fired))),
    !step.failed && link(address({ program: step.program }), false, "Program"));
  const costs = step.cost && tiles(step.before, step.cost, step.seconds);
  return [title, messages(step.messages), costs, tabs, firing ? firingView(firing) : await changes(step)];
}
