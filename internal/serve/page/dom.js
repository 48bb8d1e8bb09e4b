// Chat text reaches the document only as text nodes. The server's content policy makes the browser
// refuse innerHTML and its like.

export const byId = (id) => document.getElementById(id);

// fill replaces a node's children. Lists are flattened, and what is false or empty is left out.
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child) node.append(child);
  }
  return node;
}

export const element = (tag, properties, ...children) => fill(Object.assign(document.createElement(tag), properties), children);

export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

// markCurrent marks a link of a list, and makes it the list's only stop for the Tab key.
export function markCurrent(list, isCurrent) {
  const links = [...list.querySelectorAll("a")];
  const current = links.find(isCurrent);
  for (const anchor of links) {
    anchor.ariaCurrent = anchor === current ? "true" : null;
    anchor.tabIndex = anchor === (current ?? links[0]) ? 0 : -1;
  }
  return current;
}

export function moveWithArrows(list) {
  list.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    const links = [...list.querySelectorAll("a")];
    if (!step || event.altKey || event.metaKey || !links.includes(event.target)) return;
    event.preventDefault();
    links[links.indexOf(event.target) + step]?.focus();
  });
}

// inBlocks cuts a long text, at line ends where it can, into blocks that are laid out only when in view.
export const inBlocks = (text, render = (block) => block) =>
  (text.match(/[^]{1,3000}(?:\n|$)|[^]{1,3000} |[^]{1,3000}/gu) ?? []).map((block) => element("span", { className: "block" }, render(block)));
