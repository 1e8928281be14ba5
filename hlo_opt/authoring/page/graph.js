// Draws a small dataflow graph in layers, with values flowing downwards.

const BOX = { height: 42, gap: 16, layer: 74, character: 7, padding: 12, columns: 26 };

function clip(text) {
  return text.length > BOX.columns ? `${text.slice(0, BOX.columns - 1)}…` : text;
}

/** Puts each box just above its highest user. An edge gets a waypoint in each layer it crosses. */
function layered(boxes) {
  const nodes = boxes.map((box) => {
    const lines = [clip(`${box.op} ${box.detail}`.trim()), clip(box.type)];
    const width = Math.max(...lines.map((line) => line.length)) * BOX.character + 2 * BOX.padding;
    return { box, lines, width, level: 0, above: [], below: [] };
  });
  for (let round = 0; round < nodes.length; round++) {
    for (const node of nodes) {
      for (const i of node.box.inputs) nodes[i].level = Math.max(nodes[i].level, node.level + 1);
    }
  }
  const edges = nodes.flatMap((user) =>
    user.box.inputs.map((input, port) => {
      const path = [nodes[input]];
      for (let level = path[0].level - 1; level > user.level; level--) {
        path.push({ width: 0, level, above: [], below: [] });
      }
      path.push(user);
      path.slice(1).forEach((lower, i) => {
        lower.above.push(path[i]);
        path[i].below.push(lower);
      });
      return { path, port };
    }),
  );
  // Depth first from the results, which keeps operands in their order.
  const layers = [];
  const seen = new Set();
  const visit = (node) => {
    if (seen.has(node)) return;
    seen.add(node);
    (layers[node.level] ??= []).push(node);
    node.above.forEach(visit);
  };
  nodes.filter((node) => !node.below.length).forEach(visit);
  return { nodes, edges, layers };
}

/** Moves a layer's nodes as near to their neighbours as their order and widths allow. */
function settle(layer, side) {
  const mean = (numbers) => numbers.reduce((a, b) => a + b) / numbers.length;
  const runs = [];
  let offset = 0;
  for (const node of layer) {
    node.offset = offset + node.width / 2;
    offset += node.width + BOX.gap;
    const wanted = node[side].length ? mean(node[side].map((other) => other.x ?? 0)) : node.x;
    node.shift = (wanted ?? 0) - node.offset;
    let run = [node];
    const shift = (members) => mean(members.map((member) => member.shift));
    while (runs.length && shift(runs.at(-1)) > shift(run)) run = [...runs.pop(), ...run];
    runs.push(run);
    for (const member of run) member.x = shift(run) + member.offset;
  }
}

function edgePath({ path, port }) {
  const user = path.at(-1);
  const ports = user.box.inputs.length;
  let [x, y] = [path[0].x, path[0].y + BOX.height];
  let d = `M${x},${y}`;
  for (const node of path.slice(1)) {
    const toX = node === user ? user.x + user.width * ((port + 1) / (ports + 1) - 0.5) : node.x;
    const toY = node.y - 6;
    d += `C${x},${(y + toY) / 2} ${toX},${(y + toY) / 2} ${toX},${toY}`;
    [x, y] = [toX, node === user ? toY : node.y + BOX.height];
    d += `V${y}`;
  }
  return [
    svg("path", { class: user.box.dashed?.[port] ? "edge dashed" : "edge", d }),
    svg("path", { class: "arrow", d: `M${x - 3.5},${y - 1}h7l-3.5,6.5z` }),
  ];
}

/** A box with an `href` is a link. */
function drawBox({ box, lines, x, y, width }) {
  const op = lines[0].slice(0, box.op.length);
  return svg(
    box.href ? "a" : "g",
    { class: `box ${box.role}`, transform: `translate(${x},${y})`, href: box.href ?? false },
    svg("title", {}, `${box.op} ${box.detail} ${box.type}`.trim()),
    svg("rect", { x: -width / 2, width, height: BOX.height, rx: 7 }),
    svg("text", { y: box.type ? 18 : 25 }, svg("tspan", { class: "op" }, op), lines[0].slice(op.length)),
    svg("text", { y: 33 }, lines[1]),
  );
}

function drawGraph(boxes, label) {
  if (!boxes.length) return null;
  const { nodes, edges, layers } = layered(boxes);
  for (let round = 0; round < 4; round++) {
    for (const layer of layers) settle(layer, "below");
    if (round < 3) for (const layer of [...layers].reverse()) settle(layer, "above");
  }
  const all = layers.flat();
  for (const node of all) node.y = (layers.length - 1 - node.level) * BOX.layer;
  const left = Math.min(...all.map((node) => node.x - node.width / 2)) - 4;
  const width = Math.max(...all.map((node) => node.x + node.width / 2)) + 4 - left;
  const height = (layers.length - 1) * BOX.layer + BOX.height + 8;
  const frame = { viewBox: `${left} -4 ${width} ${height}`, width, role: "group", "aria-label": label };
  const picture = svg("svg", frame, edges.map(edgePath), nodes.map(drawBox));
  picture.style.minWidth = `${width * 0.8}px`; // Any smaller could not be read, so it scrolls.
  return picture;
}
