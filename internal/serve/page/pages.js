// A conversation's bookmarks beside its pages. Pages load a batch at a time.

import { getJSON } from "./api.js";
import { byId, counted, element, fill, markCurrent } from "./dom.js";
import { noteValues } from "./filter.js";
import { currentPlace, link } from "./place.js";
import { sheet } from "./sheet.js";

const batch = 50;
const scroller = byId("pages");

// shown stands for what is on show, and inView is the number of the page at the top.
let shown, inView;

export function clearPages() {
  shown = undefined;
  byId("pages-view").hidden = true;
  for (const id of ["bookmarks", "pages"]) fill(byId(id));
}

// gap names the pages that are missing between two numbers, if any are.
function gap(tag, before, after) {
  if (after - before < 2) return null;
  const one = after - before === 2;
  const why = currentPlace().where.length ? `${one ? "is" : "are"} not in this filter` : `${one ? "was" : "were"} removed`;
  return element(tag, { className: "gap" }, `${one ? `Page ${before + 1}` : `Pages ${before + 1} to ${after - 1}`} ${why}`);
}

function showBookmarks(conversation, entries) {
  fill(byId("bookmarks"), entries.map(({ page, title, keywords }, i) => [
    gap("li", entries[i - 1]?.page ?? 0, page),
    element("li", {}, element("a", { id: `to-p${page}`, href: link({ conversation, page }) },
      element("b", {}, `p${page}`),
      element("div", { dir: "auto" },
        title && title !== entries[i - 1]?.title && element("p", { className: "subject", title }, title),
        element("span", {}, keywords.join(", "))))),
  ]));
}

async function loadBatch(signal, { conversation, query, where }, entries, index) {
  const first = index - (index % batch);
  const [earlier, later] = [entries[first - 1], entries[first + batch]];
  const { pages, last_page: last } = await getJSON("pages", { conversation, query, where, from: entries[first].page, limit: batch }, signal);
  const step = ({ page }, label) => element("a", { className: "step", href: link({ conversation, page }) }, label);
  noteValues(pages);
  fill(scroller, earlier && step(earlier, "Earlier pages"), pages.map((page, i) =>
    element("section", { id: `p${page.page}` },
      gap("p", (pages[i - 1] ?? earlier)?.page ?? 0, page.page),
      sheet(page),
      i === pages.length - 1 && (later ? step(later, "Later pages") : gap("p", page.page, last + 1)))));
}

function markBookmark(number) {
  inView = number;
  markCurrent(byId("bookmarks"), ({ id }) => id === `to-p${number}`)?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function scrollToPage(number) {
  const section = byId(`p${number}`);
  section?.scrollIntoView();
  const match = section?.querySelector(".turn .match");
  const below = (box) => box && match.getBoundingClientRect().bottom > box.getBoundingClientRect().bottom;
  if (match && (below(scroller) || below(match.closest(".long")))) match.scrollIntoView({ block: "center" });
  markBookmark(number);
}

// showPages shows the page that the place names, or the next one if that is gone.
export async function showPages(signal, place, entries) {
  const wanted = JSON.stringify([place.conversation, place.query, place.where, entries]);
  if (wanted !== shown) {
    clearPages();
    showBookmarks(place.conversation, entries);
  }
  if (entries.length === 0) {
    fill(scroller, element("p", { className: "gap" }, "No page of this conversation is in this filter"));
  } else {
    const entry = entries.find(({ page }) => page >= (parseInt(place.page) || 1)) ?? entries.at(-1);
    if (!byId(`p${entry.page}`)) await loadBatch(signal, place, entries, entries.indexOf(entry));
    inView = entry.page;
  }
  shown = wanted;
  byId("pages-view").hidden = false;
  scrollToPage(inView);
}

export const extentOf = (entries) => `${counted(entries.length, "page")} · ${counted(entries.reduce((sum, entry) => sum + entry.turn_count, 0), "turn")}`;

function topPage() {
  const line = scroller.getBoundingClientRect().top + 60;
  const top = [...scroller.querySelectorAll("section")].find((section) => section.getBoundingClientRect().bottom > line);
  return Number(top?.id.slice(1));
}

// keepInView brings the page and its bookmark back, if a new layout has moved them.
export function keepInView() {
  if (topPage() === inView) markBookmark(inView);
  else scrollToPage(inView);
}

// followScroll marks the bookmark of the page in view, and returns its number if that has changed.
export function followScroll() {
  const page = topPage();
  if (!page || page === inView) return null;
  markBookmark(page);
  return page;
}
