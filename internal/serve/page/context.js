// The request body that a model would get.

import { get } from "./api.js";
import { byId, counted, fill, inBlocks } from "./dom.js";

const form = byId("context-options");

export const chosenOptions = () => Object.fromEntries(new FormData(form));

// showOptions leaves the form alone, and so what is being typed, unless the place has other options than the last.
let shownOptions;
export function showOptions({ for: format = "text", active = "", budget = "" }) {
  const options = Object.entries({ for: format, active, budget });
  if (shownOptions === JSON.stringify(options)) return;
  shownOptions = JSON.stringify(options);
  for (const [name, value] of options) form[name].value = value;
}

export function clearContext() {
  for (const id of ["context", "tokens"]) fill(byId(id));
  byId("context").hidden = true;
  byId("copy").textContent = "Copy";
}

export async function showContext(signal, { conversation }) {
  const options = chosenOptions();
  const reply = await get("context", { conversation, ...options }, signal);
  const body = await reply.text();
  fill(byId("context"), inBlocks(options.for === "text" ? body : JSON.stringify(JSON.parse(body), null, 2)));
  byId("tokens").textContent = counted(Number(reply.headers.get("Dogear-Tokens")), "token");
  byId("context").hidden = false;
}

// Browsers give the clipboard only to pages on HTTPS or loopback.
export async function copyContext() {
  if (byId("context").hidden) return;
  try {
    await navigator.clipboard.writeText(byId("context").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(byId("context"));
    byId("copy").textContent = "Selected: copy it now";
  }
}
