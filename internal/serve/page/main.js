import { getJSON, latest } from "./api.js";
import { clearContext, copyContext, showContext } from "./context.js";
import { byId, fill, moveWithArrows } from "./dom.js";
import { showList } from "./list.js";
import { clearPages, extentOf, followScroll, showPages } from "./pages.js";
import { currentPlace, link, linkHere } from "./place.js";

function showTabs({ conversation, page, view }) {
  Object.assign(byId("pages-tab"), { href: link({ conversation, page }), ariaCurrent: view !== "context" });
  Object.assign(byId("context-tab"), { href: link({ conversation, page, view: "context" }), ariaCurrent: view === "context" });
}

function clearConversation() {
  fill(byId("extent"));
  clearPages();
}

// showFrame shows what needs no server, and takes away all that belongs to another conversation.
function showFrame({ conversation = "", view }) {
  const inContext = view === "context";
  if (conversation !== byId("title").textContent) clearConversation();
  if (inContext) clearPages();
  clearContext();
  document.title = conversation ? `${conversation} · dogear` : "dogear";
  byId("title").textContent = conversation;
  byId("welcome").hidden = Boolean(conversation);
  byId("context-options").hidden = !inContext || !conversation;
  byId("back").href = link({});
}

// The bookmarks are read again at each step, so that what was forgotten meanwhile goes from the screen.
const showConversation = latest(byId("status"), async (signal) => {
  const place = currentPlace();
  const { conversation, view, where } = place;
  showFrame(place);
  showTabs(place);
  if (!conversation) return;
  try {
    const { pages } = await getJSON("bookmarks", { conversation, where: view === "context" ? [] : where }, signal);
    byId("extent").textContent = extentOf(pages);
    await (view === "context" ? showContext(signal, place) : showPages(signal, place, pages));
  } catch (error) {
    if (!signal.aborted) clearConversation();
    if (error.status === 404) showList(place, true);
    throw error;
  }
});

const box = byId("search").query;

// routed is the URL that is on show. A link changes the URL a moment before route hears of it.
let routed;

function route(afresh = false) {
  routed = location.href;
  const place = currentPlace();
  if (box.value.trim() !== place.query) box.value = place.query;
  showList(place, afresh);
  showConversation();
}

// A query that is typed letter by letter is one step in the history. Enter ends the step.
let typing;
function search(typed) {
  clearTimeout(typing);
  const query = box.value.trim();
  const sameStep = history.state?.typed || query === currentPlace().query;
  history[sameStep ? "replaceState" : "pushState"]({ typed }, "", linkHere({ query }));
  route(!typed);
}

function onScroll() {
  const page = routed === location.href && !byId("status").hasChildNodes() && followScroll();
  if (!page) return;
  history.replaceState(history.state, "", linkHere({ page }));
  routed = location.href;
  showTabs(currentPlace());
}

function unlock({ target: form }) {
  sessionStorage.setItem("token", form.token.value);
  form.hidden = true;
  route(true);
}

box.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(search, 200, true);
});
addEventListener("submit", (event) => event.preventDefault());
byId("search").addEventListener("submit", () => search(false));
byId("unlock").addEventListener("submit", unlock);
byId("context-options").addEventListener("change", () => showConversation());
byId("copy").addEventListener("click", copyContext);
byId("pages").addEventListener("scroll", onScroll);
moveWithArrows(byId("list"));
moveWithArrows(byId("bookmarks"));
addEventListener("hashchange", () => route());
// A link to the current place changes no hash.
addEventListener("click", ({ target }) => target.closest("a")?.href === location.href && route());

route();
