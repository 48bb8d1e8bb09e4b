// Chat text reaches the document only through element(), as text nodes. The server's content
// policy makes the browser refuse innerHTML and its like.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) {
    if (child) node.append(child);
  }
  return node;
}

export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

// The fragment holds what is shown, so that links and the back button work.
export const link = (place) => `#${new URLSearchParams(place)}`;
export const currentPlace = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function markCurrent(nodes, isCurrent) {
  for (const node of nodes) node.ariaCurrent = isCurrent(node) ? "true" : null;
}

const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}ー]/u;

function pattern(phrase) {
  const words = phrase.split(/\s+/).map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("\\s+");
  return unspaced.test(phrase) ? words : `(?<![A-Za-z\\u00c0-\\u052f\\d])${words}(?:e?s|e?d|ing)?(?![A-Za-z\\u00c0-\\u052f\\d])`;
}

// highlighter returns a function that splits a text into strings and marked phrases.
// A phrase that is nowhere in the given whole is marked word by word.
export function highlighter(phrases, whole) {
  const found = (phrase) => new RegExp(pattern(phrase), "iu").test(whole);
  const wanted = phrases.filter(Boolean).flatMap((p) => (found(p) ? [p] : p.split(/\s+/).filter((word) => word.length > 2)));
  if (wanted.length === 0) return (text) => [text];
  const any = new RegExp(`(${wanted.sort((a, b) => b.length - a.length).map(pattern).join("|")})`, "iu");
  return (text) => text.split(any).map((part, i) => (i % 2 ? element("mark", {}, part) : part));
}
