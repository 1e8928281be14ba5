// Finds the nodes of a program that match every word of a query.

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** `%1` is not the start of `%12`, nor `file:1` of `file:12`. */
function patternOf(word) {
  const end = word[0] === "%" && word.length > 1 ? "(?![\\w$.-])" : /:\d+$/.test(word) ? "(?!\\d)" : "";
  return new RegExp(escaped(word) + end, "i");
}

function matcher(field, word, frames) {
  const pattern = patternOf(word);
  const has = (text) => pattern.test(text);
  const inFrames = frames.map(has);
  const fields = {
    op: (node) => has(node.op),
    type: (node) => node.types.some(has),
    attr: (node) => has(node.text.replace(/^(%[\w$.:%, -]* = )?\S+|%[\w$.#-]+|tensor<[^<>]*>/g, "")),
    loc: (node) => node.location.some((frame) => inFrames[frame]),
  };
  return fields[field] ?? ((node) => has(node.text) || fields.op(node) || fields.loc(node) || node.names.some(has));
}

/** In the program's order, after the nodes that a word names exactly. */
function search({ nodes, frames }, query) {
  const terms = [...query.matchAll(/(?:(op|type|attr|loc):)?(?:"([^"]+)"|(\S+))/g)].map(([, field, phrase, word]) => [field, phrase ?? word]);
  const matchers = terms.map(([field, word]) => matcher(field, word, frames));
  const words = new Set(terms.map(([, word]) => word));
  const isNamed = (node) =>
    node.names.some((name) => words.has(name) || words.has(name.split("#")[0])) ||
    words.has(node.op === "func.func" ? `@${node.symbol}` : node.op.replace(/.*\./, ""));
  const found = nodes.filter((node) => matchers.every((matches) => matches(node)));
  return [...found.filter(isNamed), ...found.filter((node) => !isNamed(node))];
}
