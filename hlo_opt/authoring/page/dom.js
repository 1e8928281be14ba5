"use strict";
// The run's data, and the pieces that every view is made of.

const run = JSON.parse(document.getElementById("data").textContent);
const CHUNK = 100;

/** The inverse of `pack` in document.py. */
function unpack(packed) {
  const binary = atob(packed);
  const octets = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  return new Response(new Blob([octets]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Control characters and those that reorder text, as escapes. */
function printable(text) {
  const escape = (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return String(text).replace(/[\0-\t\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, escape);
}

/** Every string reaches the page through here, as a text node. */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child instanceof Node ? child : printable(child));
  }
  return element;
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** `h("td.number", {title}, ...children)`; the attributes may be left out. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, attributes, children);
}

function replace(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}

function button(label, action, attributes = {}) {
  const element = h("button", attributes, label);
  element.addEventListener("click", () => action(element));
  return element;
}

/** A list of any length, whose chunks are drawn as they scroll into view. */
function lazy(items, draw, height) {
  const chunks = [h("div", draw(items.slice(0, CHUNK)))];
  for (let start = CHUNK; start < items.length; start += CHUNK) {
    const chunk = h("div");
    chunk.style.height = `${Math.min(CHUNK, items.length - start) * height}px`;
    const reveal = (entries, observer) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      chunk.style.height = "";
      replace(chunk, draw(items.slice(start, start + CHUNK)));
    };
    new IntersectionObserver(reveal, { rootMargin: "400px", scrollMargin: "400px" }).observe(chunk);
    chunks.push(chunk);
  }
  return chunks;
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const range = (from, to) => Array.from({ length: to - from }, (_, i) => from + i);
const count = (n) => n.toLocaleString("en");
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
const address = (state) => `#${new URLSearchParams(Object.entries(state).filter(([, v]) => v || v === 0))}`;
const link = (href, isCurrent, ...children) =>
  h("a", { href, "aria-current": isCurrent && "true" }, children);
