// The side bar: the conversations, and the pages that a search finds.

import { getJSON, latest } from "./api.js";
import { byId, counted, element, fill, markCurrent } from "./dom.js";
import { loadFields, noteValues, showConditions } from "./filter.js";
import { matchMarker } from "./marks.js";
import { currentPlace, link } from "./place.js";

const firstHits = 30;
const mostHits = 500;

const parts = (id) => Object.fromEntries(["heading", "list", "status"].map((name, i) => [name, byId(id).children[i]]));
const conversations = parts("conversations");
const hits = parts("hits");

function item(place, note, title, summary) {
  const anchor = element("a", { href: link(place) },
    element("strong", {}, place.conversation),
    element("small", {}, note),
    title && element("p", { className: "subject", dir: "auto" }, title),
    element("p", { dir: "auto" }, summary));
  Object.assign(anchor.dataset, place);
  return element("li", {}, anchor);
}

const conversationItem = (c) => item({ conversation: c.conversation_id }, counted(c.pages, "page"), c.title, c.keywords.join(" · "));

function hitItem(hit) {
  const mark = matchMarker(hit);
  return item({ conversation: hit.conversation_id, page: hit.page }, `p${hit.page}`, hit.title && mark(hit.title), mark(hit.snippet));
}

const moreItem = (onclick) => element("li", { className: "more" }, element("button", { onclick }, "Show more"));

// wholeID finds the conversation that a query names in full, which may sort after many that it is part of.
async function wholeID(signal, { query, where }) {
  const line = query && await getJSON("bookmarks", { conversation: query, where }, signal).catch(() => null);
  return line?.pages?.length ? [{ attributes: {}, ...line.pages.at(-1), conversation_id: query, pages: line.pages.length }] : [];
}

const loadConversations = latest(conversations.status, async (signal, search, after) => {
  const { query, where } = search;
  await loadFields(signal);
  const found = after ? [] : await wholeID(signal, search);
  let reply = { next: after };
  // Under a filter, a reply may be empty though more are to come.
  do {
    reply = await getJSON("conversations", { id_contains: query, where, after: reply.next, limit: query && !after ? 5 : 50 }, signal);
    found.push(...reply.conversations.filter((c) => c.conversation_id !== query));
  } while (reply.more && found.length === 0);
  noteValues(found);
  const kept = [...conversations.list.querySelectorAll("li:not(.more)")];
  fill(conversations.list, kept, found.map(conversationItem), reply.more && moreItem(() => loadConversations(search, reply.next)));
  const none = query ? "" : where.length ? "Nothing matches the filter" : "The archive is empty";
  conversations.heading.textContent = kept.length + found.length ? "Conversations" : none;
  markListed();
  if (after) conversations.list.querySelectorAll("a")[kept.length]?.focus();
});

// A deeper search may reorder the first hits, so it replaces them.
const loadHits = latest(hits.status, async (signal, search, limit) => {
  if (!search.query) return;
  const reply = await getJSON("search", { ...search, limit }, signal);
  const before = hits.list.querySelectorAll("a").length;
  const more = limit < mostHits ? moreItem(() => loadHits(search, Math.min(2 * limit, mostHits))) : element("li", { className: "more" }, "Add a word or a filter to find others.");
  noteValues(reply.hits);
  fill(hits.list, reply.hits.map(hitItem), reply.more && more);
  const total = counted(reply.hits.length, "page");
  hits.heading.textContent = reply.more ? `The best ${total}` : reply.hits.length ? total : "No page matches";
  markListed();
  if (before) hits.list.querySelectorAll("a")[before]?.focus();
});

export function markListed() {
  const { conversation, page } = currentPlace();
  markCurrent(byId("list"), ({ dataset }) => dataset.conversation === conversation && (!dataset.page || dataset.page === page));
}

// listed is the search that the side bar shows.
let listed;

export function showList({ query, where }, afresh) {
  if (!afresh && listed === JSON.stringify([query, where])) return markListed();
  listed = JSON.stringify([query, where]);
  for (const node of [conversations.heading, conversations.list, hits.heading, hits.list]) fill(node);
  showConditions(where);
  loadConversations({ query, where });
  loadHits({ query, where }, firstHits);
}
