// What the tests of the page share. browser_test.go starts the servers and names them in the environment.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

// visit runs a test in a new tab, which must throw nothing and ask nothing of another host.
export const visit = (name, steps, viewport = { width: 1400, height: 900 }) => test(name, async (t) => {
  const page = await browser.newPage({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
  t.after(() => page.close());
  page.setDefaultTimeout(15_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (asked) => new URL(asked.url()).hostname === "127.0.0.1" || faults.push(`asked for ${asked.url()}`));
  await steps({
    t,
    page,
    see: (selector, hasText) => page.locator(selector, { hasText }).first().waitFor(),
    click: (selector, hasText) => page.locator(selector, { hasText }).first().click(),
    texts: (selector) => page.locator(selector).allTextContents(),
    box: (selector) => page.locator(selector).first().boundingBox(),
    shoot: (file) => process.env.DOGEAR_SCREENSHOTS && page.screenshot({ path: `${process.env.DOGEAR_SCREENSHOTS}/${file}.png` }),
  });
  assert.deepEqual(faults, []);
});

// startProxy passes requests on to a server, except while its fault is set to a handler.
export async function startProxy(t, target) {
  const proxy = {};
  const server = createServer((asked, reply) => {
    if (proxy.fault) return proxy.fault(reply);
    request(target + asked.url, { headers: asked.headers }, (answer) => answer.pipe(reply.writeHead(answer.statusCode, answer.headers))).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return Object.assign(proxy, { url: `http://127.0.0.1:${server.address().port}` });
}
