// Marks a page's keywords, and the words that the server found for a search.

import { element } from "./dom.js";

const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}ー]/u;

function pattern(phrase) {
  const words = phrase.split(/\s+/).map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("\\s+");
  return unspaced.test(phrase) ? words : `(?<![A-Za-z\\u00c0-\\u052f\\d])${words}(?:e?s|e?d|ing)?(?![A-Za-z\\u00c0-\\u052f\\d])`;
}

// marker returns a function that splits a text into marked phrases and what rest makes of the remainder.
function marker(phrases, className, rest = (text) => text) {
  if (phrases.length === 0) return rest;
  const any = new RegExp(`(${phrases.toSorted((a, b) => b.length - a.length).map(pattern).join("|")})`, "iu");
  return (text) => text.split(any).map((part, i) => (i % 2 ? element("mark", { className }, part) : rest(part)));
}

export const matchMarker = ({ matches = [] }, rest) => marker(matches, "match", rest);

// A keyword that is nowhere on the page is marked word by word.
export function keywordMarker({ keywords, turns }) {
  const whole = turns.map((turn) => turn.text).join("\n");
  const found = (phrase) => new RegExp(pattern(phrase), "iu").test(whole);
  return marker(keywords.flatMap((k) => (found(k) ? [k] : k.split(/\s+/).filter((word) => word.length > 2))), "keyword");
}
