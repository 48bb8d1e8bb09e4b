// The request body that a model would get.

import { get } from "./api.js";
import { byId, counted, fill, inBlocks } from "./dom.js";

export function clearContext() {
  for (const id of ["context", "tokens"]) fill(byId(id));
  byId("context").hidden = byId("copy").disabled = true;
  byId("copy").textContent = "Copy";
}

export async function showContext(signal, { conversation }) {
  const options = Object.fromEntries(new FormData(byId("context-options")));
  const reply = await get("context", { conversation, ...options }, signal);
  const body = await reply.text();
  fill(byId("context"), inBlocks(options.for === "text" ? body : JSON.stringify(JSON.parse(body), null, 2)));
  byId("tokens").textContent = counted(Number(reply.headers.get("Dogear-Tokens")), "token");
  byId("context").hidden = byId("copy").disabled = false;
}

// Browsers give the clipboard only to pages on HTTPS or loopback.
export async function copyContext() {
  try {
    await navigator.clipboard.writeText(byId("context").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(byId("context"));
    byId("copy").textContent = "Selected: copy it now";
  }
}
