import { byId, element, fill } from "./dom.js";
import { encode } from "./place.js";

const patience = 60_000;

// A header holds bytes, so the token goes as UTF-8.
function authorization() {
  const token = sessionStorage.getItem("token")?.replace(/\p{Cc}/gu, "").trim();
  return token ? { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` } : {};
}

// get calls the API. A refusal is an Error with the reply's status, and dogear's reason if it gave one.
export async function get(route, parameters, signal) {
  const request = { headers: authorization(), signal: AbortSignal.any([signal, AbortSignal.timeout(patience)]) };
  const reply = await fetch(`v1/${route}?${encode(parameters)}`, request);
  if (reply.ok) return reply;
  const body = await reply.json().catch(() => null);
  throw Object.assign(new Error(), { status: reply.status, reason: typeof body?.error === "string" && body.error });
}

export const getJSON = async (...request) => (await get(...request)).json();

function explain({ status, reason }) {
  if (!status) return "The server cannot be reached.";
  if (!reason) return `The server is not available (error ${status}).`;
  if (status === 404) return "This conversation is not in the archive. It may have been forgotten, or the link may be wrong.";
  if (status === 409) return "This archive has no search index, so only ids can be searched.";
  return `${reason[0].toUpperCase()}${reason.slice(1)}.`;
}

function askForToken() {
  byId("refused").textContent = sessionStorage.getItem("token") === null ? "" : "That is not the token. Check it and try again.";
  byId("unlock").hidden = false;
  byId("unlock").token.select();
}

// latest wraps the loader of a view. Each call cancels the one before, and the status element
// says that it is loading, or why it failed.
export function latest(status, load) {
  let running;
  return async function run(...args) {
    running?.abort();
    const { signal } = (running = new AbortController());
    fill(status, element("p", { className: "loading" }, "Loading…"));
    try {
      await load(signal, ...args);
      if (!signal.aborted) fill(status);
    } catch (error) {
      if (signal.aborted) return;
      if (error.status === 401) askForToken();
      const lasting = error.reason && error.status < 500;
      fill(status, element("p", { className: "problem" }, explain(error)), !lasting && element("button", { onclick: () => run(...args) }, "Try again"));
    }
  };
}
