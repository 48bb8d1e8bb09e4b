// One page of a conversation.

import { element, inBlocks } from "./dom.js";
import { attributeChips } from "./filter.js";
import { keywordMarker, matchMarker } from "./marks.js";
import { link } from "./place.js";

// A turn with more characters, such as a pasted log, scrolls in a box and has no keywords marked.
const longTurn = 6000;

const day = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const dayOf = (turn) => turn?.time && day.format(new Date(turn.time));

function turnRows(page) {
  const markAll = matchMarker(page, keywordMarker(page));
  return page.turns.map((turn, i) => [
    i > 0 && dayOf(turn) && dayOf(turn) !== dayOf(page.turns[i - 1]) && element("div", { className: "day" }, dayOf(turn)),
    element("div", { className: `turn ${turn.role} ${turn.text.includes("\n") ? "letter" : ""}` },
      element("cite", { dir: "auto", title: turn.speaker }, turn.speaker || turn.role),
      turn.time && element("time", { dateTime: turn.time, title: turn.time }, `${turn.time.slice(11, 16)} UTC`),
      turn.text.length > longTurn
        ? element("p", { className: "long", tabIndex: 0 }, inBlocks(turn.text, matchMarker(page)))
        : element("p", { dir: "auto" }, markAll(turn.text))),
  ]);
}

export function sheet(page) {
  const facts = [page.title && `Page ${page.page}`, dayOf(page.turns[0]), page.source_id && `ticket ${page.source_id}`];
  const later = page.later.map((mention) =>
    element("a", { href: link({ conversation: page.conversation_id, page: mention.page }) },
      element("b", {}, `p${mention.page}`), ` ${mention.keywords[0]}`));
  return element("article", {},
    element("h3", { dir: "auto" }, page.title ? matchMarker(page)(page.title) : `Page ${page.page}`),
    element("div", { className: "chips" }, element("small", {}, facts.filter(Boolean).join(" · ")), attributeChips(page.attributes)),
    element("ul", { className: "keywords" }, page.keywords.map((keyword) => element("li", { dir: "auto" }, keyword))),
    turnRows(page),
    later.length > 0 && element("footer", {}, "Mentioned later", later));
}
