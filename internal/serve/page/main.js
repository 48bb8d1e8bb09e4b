import { get, getJSON, latest } from "./api.js";
import { byId, counted, currentPlace, link, markCurrent } from "./dom.js";
import { markListed, showList } from "./list.js";
import { showBookmarks, showPage } from "./pages.js";

// shown is the bookmarks line of the open conversation.
let shown;

async function open(signal, conversation) {
  const line = await getJSON("bookmarks", { conversation }, signal).catch((error) => {
    if (error.status) byId("conversation").hidden = true;
    throw error;
  });
  if (JSON.stringify(line) === JSON.stringify(shown)) return;
  shown = line;
  const last = line.pages.at(-1);
  byId("title").textContent = conversation;
  byId("extent").textContent = `${counted(last.page, "page")} · ${counted(last.first_turn + last.turn_count, "turn")}`;
  byId("pages-tab").href = link({ conversation });
  byId("context-tab").href = link({ conversation, view: "context" });
  showBookmarks(line);
}

async function showContext(signal, conversation) {
  byId("context").textContent = byId("tokens").textContent = "";
  const options = Object.fromEntries(new FormData(byId("context-options")));
  const reply = await get("context", { conversation, ...options }, signal);
  const body = await reply.text();
  byId("context").textContent = options.for === "text" ? body : JSON.stringify(JSON.parse(body), null, 2);
  byId("tokens").textContent = counted(Number(reply.headers.get("Dogear-Tokens")), "token");
}

const route = latest(async (signal) => {
  const { conversation, page, view } = currentPlace();
  const inContext = view === "context";
  document.title = conversation ? `${conversation} · dogear` : "dogear";
  byId("welcome").hidden = Boolean(conversation);
  markListed();
  if (conversation) await open(signal, conversation);
  byId("conversation").hidden = !conversation;
  if (!conversation) return;
  byId("pages-view").hidden = inContext;
  byId("context-view").hidden = !inContext;
  markCurrent([byId("pages-tab"), byId("context-tab")], (tab) => (tab.id === "context-tab") === inContext);
  await (inContext ? showContext(signal, conversation) : showPage(signal, shown, page));
});

const search = () => showList(byId("search").query.value.trim());

function onSubmit(id, act) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    act(event.target);
  });
}

let typing;
byId("search").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(search, 200);
});
onSubmit("search", search);
onSubmit("context-options", route);
onSubmit("unlock", (form) => {
  sessionStorage.setItem("token", form.token.value);
  location.reload();
});
byId("context-options").addEventListener("change", route);
addEventListener("hashchange", route);

route();
search();
