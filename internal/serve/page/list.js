// The side bar: all conversations, or the results of a search.

import { getJSON, latest } from "./api.js";
import { byId, counted, currentPlace, element, highlighter, link, markCurrent } from "./dom.js";

function item(place, note, ...summary) {
  const anchor = element("a", { href: link(place) },
    element("strong", {}, place.conversation),
    element("small", {}, note),
    element("p", { dir: "auto" }, ...summary));
  Object.assign(anchor.dataset, place);
  return element("li", {}, anchor);
}

const conversationItem = (id, pages, keywords) => item({ conversation: id }, counted(pages, "page"), keywords.join(" · "));

function show(title, items) {
  byId("list-title").textContent = title;
  byId("list").replaceChildren(...items);
  markListed();
}

export function markListed() {
  const { conversation, page } = currentPlace();
  markCurrent(byId("list").querySelectorAll("a"), ({ dataset }) =>
    dataset.conversation === conversation && (!dataset.page || dataset.page === page));
}

async function listAll(signal, after) {
  const { conversations, more } = await getJSON("conversations", { after }, signal);
  const items = after ? [...byId("list").children].slice(0, -1) : [];
  items.push(...conversations.map((c) => conversationItem(c.conversation_id, c.pages, c.keywords)));
  if (more) {
    const onclick = () => showList("", conversations.at(-1).conversation_id);
    items.push(element("li", {}, element("button", { onclick }, "Show more")));
  }
  show(items.length ? "Conversations" : "The archive is empty", items);
}

async function listMatches(signal, query) {
  const named = await getJSON("bookmarks", { conversation: query }, signal).catch(() => null);
  const items = named ? [conversationItem(query, named.pages.length, named.pages.at(-1).keywords)] : [];
  // An archive without a search index can still be opened by id.
  const { hits } = await getJSON("search", { query, limit: 30 }, signal).catch((error) => {
    if (named && error.status === 409) return { hits: [] };
    throw error;
  });
  for (const { conversation_id: conversation, page, snippet } of hits) {
    items.push(item({ conversation, page }, `p${page}`, highlighter(query.split(/\s+/), snippet)(snippet)));
  }
  show(items.length ? counted(items.length, "result") : "Nothing matches", items);
}

export const showList = latest((signal, query, after = "") => (query ? listMatches(signal, query) : listAll(signal, after)));
