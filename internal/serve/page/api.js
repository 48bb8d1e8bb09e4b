import { byId } from "./dom.js";

// get calls the API. A failure is an Error with the reply's status.
export async function get(route, parameters, signal) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const reply = await fetch(`v1/${route}?${new URLSearchParams(parameters)}`, { headers, signal });
  if (!reply.ok) {
    throw Object.assign(new Error((await reply.json()).error), { status: reply.status });
  }
  return reply;
}

export const getJSON = async (...request) => (await get(...request)).json();

// latest wraps a view's loader so that each call cancels the one before and failures are shown.
export function latest(load) {
  let running;
  return async (...args) => {
    running?.abort();
    running = new AbortController();
    byId("problem").hidden = true;
    try {
      await load(running.signal, ...args);
    } catch (error) {
      report(error);
    }
  };
}

function report(error) {
  if (error.status === 401) {
    byId("welcome").hidden = true;
    byId("unlock").hidden = false;
  } else if (error.name !== "AbortError") {
    byId("problem").textContent = error.message;
    byId("problem").hidden = false;
  }
}
