// A conversation's bookmarks beside its pages. Pages load a batch at a time.

import { getJSON } from "./api.js";
import { byId, element, highlighter, link, markCurrent } from "./dom.js";

const batch = 50;

const day = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const dayOf = (turn) => turn?.time && day.format(new Date(turn.time));

export function showBookmarks({ conversation_id: conversation, pages }) {
  const items = pages.map(({ page, keywords }) =>
    element("li", {}, element("a", { href: link({ conversation, page }) },
      element("b", {}, `p${page}`),
      element("span", { dir: "auto" }, keywords.join(", ")))));
  byId("bookmarks").replaceChildren(element("ol", {}, items));
  byId("pages").replaceChildren();
}

function turnRows(page) {
  const highlight = highlighter(page.keywords, page.turns.map((turn) => turn.text).join("\n"));
  return page.turns.flatMap((turn, i) => [
    i > 0 && dayOf(turn) && dayOf(turn) !== dayOf(page.turns[i - 1]) && element("div", { className: "day" }, dayOf(turn)),
    element("div", { className: `turn ${turn.role}` },
      element("cite", { dir: "auto", title: turn.speaker }, turn.speaker || turn.role),
      element("p", { dir: "auto" }, highlight(turn.text)),
      turn.time && element("time", { dateTime: turn.time, title: turn.time }, turn.time.slice(11, 16))),
  ]);
}

function sheet(page) {
  const facts = [dayOf(page.turns[0]), page.source_id && `ticket ${page.source_id}`];
  const later = page.later.map((mention) =>
    element("a", { href: link({ conversation: page.conversation_id, page: mention.page }) },
      element("b", {}, `p${mention.page}`), ` ${mention.keywords[0]}`));
  return element("article", { id: `p${page.page}` },
    element("h3", {}, `Page ${page.page}`, element("small", {}, facts.filter(Boolean).join(" · "))),
    element("ul", { className: "keywords" }, page.keywords.map((keyword) => element("li", { dir: "auto" }, keyword))),
    turnRows(page),
    later.length > 0 && element("footer", {}, "Mentioned later", later));
}

async function loadBatch(signal, { conversation_id: conversation, pages: all }, number) {
  const from = number - ((number - 1) % batch);
  const { pages } = await getJSON("pages", { conversation, from, limit: batch }, signal);
  const step = (page, label) => element("a", { className: "step", href: link({ conversation, page }) }, label);
  byId("pages").replaceChildren(element("div", {},
    from > 1 && step(from - 1, "Earlier pages"),
    pages.map(sheet),
    from + batch <= all.length && step(from + batch, "Later pages")));
}

export async function showPage(signal, line, wanted) {
  const number = Math.min(Math.max(parseInt(wanted) || 1, 1), line.pages.length);
  if (!byId(`p${number}`)) await loadBatch(signal, line, number);
  byId(`p${number}`)?.scrollIntoView();
  const bookmarks = byId("bookmarks").querySelectorAll("a");
  markCurrent(bookmarks, (anchor) => anchor === bookmarks[number - 1]);
  bookmarks[number - 1].scrollIntoView({ block: "nearest" });
}
