// A stored program as nodes: its ops and block arguments, and the edges between them.

/** Besides calls, the ops whose operands become their regions' arguments, in order. */
const FORWARDING = /\.(while|manual_computation|named_computation)$/;
const SYMBOLS = /@("[^"]*"|[\w$.-]+)|"[^"]*"/g;

const isExit = (node) => /\.(return|yield)$/.test(node.op);

function cached(make) {
  const made = new Map();
  return (key) => made.get(key) ?? made.set(key, make(key)).get(key);
}

const stored = cached(async (index) => ({ index, ...(await unpack(run.programs[index])) }));
const storedFrames = cached(() => unpack(run.frames));

const loadProgram = cached(async (index) => {
  const [columns, frames] = await Promise.all([stored(index), storedFrames()]);
  const nodes = readNodes(columns);
  const owners = assignLines(nodes, columns.lines);
  nodes.filter((node) => node.op === "func.func").forEach(describeArguments);
  resolveCalls(nodes);
  nodes.forEach(crossInto);
  return { index, nodes, owners, frames };
});

function connect(from, to, crosses) {
  const edge = { from, to, crosses };
  from.below.push(edge);
  to.above.push(edge);
}

/** The columns are those of `Entry` in dataflow.py. */
function readNodes({ op, depth, advance, place, names, types, operands, location }) {
  const [enclosing, values] = [[], []];
  let line = 0;
  const nodes = op.map((name, id) => {
    const node = {
      id, op: name, line: (line += advance[id]), place: place[id], names: names[id], types: types[id],
      location: location[id], parent: enclosing[depth[id] - 1], firstValue: values.length,
      text: place[id] === null ? "" : `${names[id]}: ${types[id]}`,
      above: [], below: [], arguments: [], exits: [], callees: [], callers: [],
    };
    enclosing[depth[id]] = node;
    if (node.place !== null) node.parent.arguments.push(node);
    else if (isExit(node)) node.parent.exits.push(node);
    node.names.forEach(() => values.push(node));
    return node;
  });
  for (const node of nodes) {
    node.operands = operands[node.id].map((back) => values[node.firstValue - back]);
    for (const value of node.operands) connect(value, node, false);
  }
  return nodes;
}

/** Gives each op its text, with the lines between and after its regions. Returns each line's op. */
function assignLines(nodes, lines) {
  const beginning = new Map(nodes.filter((node) => node.place === null).map((node) => [node.line, node]));
  const open = [];
  return lines.map((line, number) => {
    const depth = line.search(/\S/) >> 1;
    const owner = (open[depth] = beginning.get(number) ?? open[depth]) ?? nodes[0];
    owner.text += (owner.text && " … ") + line.trim();
    return owner;
  });
}

/** An argument's attributes are in its function's signature, up to the next comma outside brackets. */
function describeArguments(func) {
  let [depth, start, place] = [0, 0, 0];
  for (const { 0: token, index } of func.text.matchAll(/"[^"]*"|->|[,()[\]{}<>]/g)) {
    if (place === func.arguments.length) break;
    if (depth === 1 && ",)".includes(token)) func.arguments[place++].text = func.text.slice(start, index).trim();
    depth += "([{<".includes(token) - ")]}>".includes(token);
    if (depth === 1 && ",(".includes(token)) start = index + 1;
    if (depth === 0 && token === ")") break;
  }
}

function resolveCalls(nodes) {
  const symbols = (node) => [...node.text.matchAll(SYMBOLS)].map((found) => found[1]).filter(Boolean);
  const moduleOf = (node) => (node.parent.op === "builtin.module" ? node.parent : moduleOf(node.parent));
  const tables = cached(() => new Map());
  const referring = nodes.filter((node) => node.text.includes("@"));
  for (const node of referring.filter(({ op }) => op === "func.func" || op === "builtin.module")) {
    [node.symbol] = symbols(node);
    if (node.op === "func.func") tables(node.parent).set(node.symbol, node);
  }
  for (const node of referring.filter(({ symbol, parent }) => parent && !symbol)) {
    const names = symbols(node);
    [node.symbol] = names;
    const own = Number(node.op === "stablehlo.custom_call"); // Its target is no function.
    node.callees = [...new Set(names.slice(own))].map((name) => tables(moduleOf(node)).get(name)).filter(Boolean);
    for (const callee of node.callees) callee.callers.push(node);
  }
}

/** Adds the edges into an op's regions and callees, and out of them. */
function crossInto(node) {
  for (const body of [node, ...node.callees]) {
    const forwards = body === node ? FORWARDING.test(node.op) : /\.(call|composite)$/.test(node.op);
    const givers = [node, ...(node.op === "stablehlo.while" ? node.exits.slice(1) : [])];
    for (const argument of body.arguments) {
      if (!forwards && node.op !== "func.func") connect(node, argument, true);
      for (const giver of forwards ? givers : []) {
        const value = giver.operands[argument.place];
        if (value && value !== argument) connect(value, argument, true);
      }
    }
    for (const exit of node.op === "func.func" ? [] : body.exits) connect(exit, node, true);
  }
}

/** The functions and ops that a node is in, outermost first. */
function ancestors(node) {
  const found = [];
  for (let at = node.parent; at; at = at.parent) found.unshift(at);
  return found;
}
