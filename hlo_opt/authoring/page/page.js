// Moving about. The fragment is the whole state: #overview, #step=N, #firing=N or #program=N.

const firings = steps.flatMap((step) => step.firings);
const main = document.getElementById("main");
let shown = {};

function selection() {
  const wanted = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const firing = firings.find(({ number }) => number === Number(wanted.firing));
  const isOnlyModel = !location.hash && !steps.length && !run.messages.length;
  const program = isOnlyModel ? 0 : Number(wanted.program);
  if (run.programs[program]) return { state: { ...wanted, program } };
  return { firing, step: firing?.step ?? steps[Number(wanted.step) - 1] };
}

function navigation({ step: chosen, state }) {
  const entry = (href, isCurrent, number, name, badge) => link(href, isCurrent, h("span.index", number), name, badge);
  const entries = steps.map((step) => {
    const ops = step.cost ? step.cost.ops - step.before.ops : 0;
    const badge = step.failed
      ? h("span.failed", "failed")
      : ops !== 0 && h("span.note", `${ops < 0 ? "−" : "+"}${count(Math.abs(ops))}`);
    const name = h(step.diff || step.failed ? "span.name" : "span.name.idle", { title: step.name }, step.name);
    return entry(toStep(step), step === chosen, step.number, name, badge);
  });
  return [
    entry(toStep(), !chosen && !state, "", h("span.name", "Overview"), run.status !== "ok" && h("span.failed", run.status)),
    entry(address({ program: 0 }), Boolean(state), "", h("span.name", "Search and graph")),
    entries,
  ];
}

async function show() {
  const { hash } = location;
  const now = selection();
  const { step, firing, state } = now;
  const view = await (state ? explore(state) : step ? stepView(step, firing) : overview());
  if (hash !== location.hash) return; // The user has moved on while this was being unpacked.

  const active = document.activeElement;
  const group = active.closest("nav")?.getAttribute("aria-label");
  const stays = state ? Boolean(shown.state) : Boolean(step) && step === shown.step;
  const [top, rulesTop] = [stays ? scrollY : 0, stays ? main.querySelector(".firings > nav")?.scrollTop : 0];
  shown = now;
  document.title = printable(`${state ? programName(state.program) : (step?.name ?? "Overview")} · ${run.name} · hlo-opt`);
  replace(document.getElementById("steps"), navigation(now));
  if (state) view();
  if (!state || !stays) replace(main, state ? explorer.view : view);
  document.querySelector("#steps [aria-current]").scrollIntoView({ block: "nearest", inline: "nearest" });
  scrollTo(0, top);

  // If the link that had the focus is gone, its successor takes it.
  const box = state && centreGraph();
  const successor = (state && state.op === undefined && !state.line ? explorer.input : box) || main;
  if (!active.isConnected || active === document.body || active === main) {
    const current = !state && document.querySelector(`nav[aria-label="${group}"] [aria-current]`);
    (current || successor).focus({ preventScroll: true });
  }
  if (box && (state.op || state.line) && active !== explorer.input) explorer.pane.scrollIntoView({ block: "nearest" });
  if (firing) revealFiring(rulesTop);
}

/** Keeps the list of rules where it was, and scrolls only as far as the firing needs. */
function revealFiring(rulesTop) {
  const rules = main.querySelector(".firings > nav");
  rules.scrollTop = rulesTop;
  main.querySelector(".firings").scrollIntoView({ block: "nearest" });
  rules.querySelector("[aria-current]").scrollIntoView({ block: "nearest" });
  main.querySelector(".pages").scrollIntoView({ block: "nearest" });
}

explorer.input.addEventListener("input", () => {
  history.replaceState(null, "", address({ program: shown.state.program, q: explorer.input.value }));
  show();
});

addEventListener("hashchange", show);
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { step, firing, state } = selection();
  const isTyping = event.target === explorer.input;
  if (state && event.key === (isTyping ? "Enter" : "g")) {
    event.preventDefault();
    return centreGraph()?.focus();
  }
  if (isTyping) return;
  if (event.key === "/") event.preventDefault();
  if (state && event.key === "/") return explorer.input.select();
  const number = step?.number ?? 0;
  const among = step?.firings ?? firings;
  const go = (target) => target && toFiring(target);
  const target = {
    "/": address({ program: step?.program ?? 0 }),
    g: address({ program: step?.program ?? 0, op: "first" }),
    j: steps[number] && toStep(steps[number]),
    k: toStep(steps[number - 2]),
    n: go(among[among.indexOf(firing) + 1]),
    p: go(among[among.indexOf(firing) - 1]),
    c: toStep(step),
    f: go(among[0]),
  }[event.key];
  if (target) location.hash = target;
});
replace(document.getElementById("name"), run.name);
show();
