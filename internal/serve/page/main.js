import { getJSON, latest } from "./api.js";
import { chosenOptions, clearContext, copyContext, showContext, showOptions } from "./context.js";
import { byId, fill, moveWithArrows } from "./dom.js";
import { showList } from "./list.js";
import { clearPages, extentOf, followScroll, keepInView, showPages } from "./pages.js";
import { currentPlace, link, linkHere } from "./place.js";

function showTabs({ conversation, page, view }) {
  Object.assign(byId("pages-tab"), { href: link({ conversation, page }), ariaCurrent: view !== "context" });
  Object.assign(byId("context-tab"), { href: link({ conversation, page, view: "context", ...chosenOptions() }), ariaCurrent: view === "context" });
}

function clearConversation() {
  fill(byId("extent"));
  clearPages();
}

// showFrame shows what needs no server, and takes away all that belongs to another conversation.
function showFrame(place) {
  const { conversation = "", view } = place;
  const inContext = view === "context";
  if (conversation !== byId("title").textContent) clearConversation();
  if (inContext) {
    clearPages();
    showOptions(place);
  }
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
// loading settles when the conversation is on show, or has failed.
let loading;

function route(afresh = false) {
  routed = location.href;
  const place = currentPlace();
  if (box.value.trim() !== place.query) box.value = place.query;
  showList(place, afresh);
  loading = showConversation();
}

// A query that is typed letter by letter is one step in the history. Enter or a link ends the step.
let typing, inStep;
function search(typed) {
  clearTimeout(typing);
  const query = box.value.trim();
  const changed = query !== currentPlace().query;
  history[changed && !inStep ? "pushState" : "replaceState"](null, "", linkHere({ query }));
  inStep = typed && (inStep || changed);
  route(!typed);
}

function changeOptions() {
  history.replaceState(null, "", linkHere(chosenOptions()));
  route();
}

function onScroll() {
  const page = routed === location.href && !byId("status").hasChildNodes() && followScroll();
  if (!page) return;
  history.replaceState(null, "", linkHere({ page }));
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
byId("context-options").addEventListener("change", changeOptions);
// The click may be what ended an edit of the options.
byId("copy").addEventListener("click", () => loading.then(copyContext));
// After a click, unlike Enter, the keys scroll the pages.
byId("bookmarks").addEventListener("click", ({ detail }) => detail && byId("pages").focus());
addEventListener("resize", keepInView);
byId("pages").addEventListener("scroll", onScroll);
moveWithArrows(byId("list"));
moveWithArrows(byId("bookmarks"));
addEventListener("hashchange", () => {
  inStep = false;
  route();
});
// A link to the current place changes no hash.
addEventListener("click", ({ target }) => target.closest("a")?.href === location.href && route());

route();
