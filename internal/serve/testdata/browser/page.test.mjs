// Uses the page as a person would.

import assert from "node:assert/strict";
import { startProxy, visit } from "./browser.mjs";

const { SAMPLE, TICKETS, EXPIRED, AWKWARD, LOCKED } = process.env;

visit("bookmarks lead to their pages", async ({ page, see, click, texts, box }) => {
  await page.goto(SAMPLE);
  await see("#welcome");
  await click("#list a", "maya");
  await see("#p1", "Juniper is a border collie");
  await see("#p1 mark.keyword");
  const { pages } = await (await fetch(`${SAMPLE}/v1/bookmarks?conversation=maya`)).json();
  assert.deepEqual(await texts("#bookmarks span"), pages.map((p) => p.keywords.join(", ")));
  await click("#to-p3");
  await see("#bookmarks [aria-current]", "p3");
  assert.ok((await box("#p3")).y < 200, "the page is scrolled into view");
});

visit("the context is exact, in each format, and can be copied", async ({ page, see, click, shoot }) => {
  await page.goto(`${SAMPLE}/#conversation=maya`);
  await click("#context-tab");
  await page.fill("[name=active]", "3");
  await page.keyboard.press("Enter");
  const exact = await (await fetch(`${SAMPLE}/v1/context?conversation=maya&for=text&active=3`)).text();
  await page.waitForFunction((text) => document.getElementById("context").textContent === text, exact);
  await click("#copy");
  await see("#copy", "Copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), exact);
  await shoot("context");
  await page.selectOption("[name=for]", "anthropic");
  await see("#context", "input_schema");
  await page.selectOption("[name=for]", "responses");
  await see("#context", '"instructions"');
});

for (const width of [360, 390, 1400]) {
  visit(`at ${width} px one click copies the context of the options just typed, and they are kept`, async ({ page, see, click }) => {
    await page.goto(`${SAMPLE}/#conversation=maya&view=context`);
    await see("#context");
    await page.route("**/v1/context?*", (route) => setTimeout(() => route.continue(), 200));
    await page.fill("[name=budget]", "900");
    await click("#copy");
    await see("#copy", "Copied");
    const exact = await (await fetch(`${SAMPLE}/v1/context?conversation=maya&for=text&budget=900`)).text();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), exact);
    await page.reload();
    await see("#context");
    assert.equal(await page.textContent("#context"), exact);
    if (width < 800) await click("#back");
    await click("#list a", "tomas");
    await see("#p1", "Ashby Scouts");
    await click("#context-tab");
    await page.waitForURL(/tomas.*budget=900/);
  }, { width, height: 844 });
}

visit("a ticket is found by its id", async ({ page, see, click }) => {
  await page.goto(TICKETS);
  await page.fill("[name=query]", "ticket 5101");
  await click("#hits a", "Stove will not light");
  await see("#p1", "ticket 5101");
});

visit("titles and attributes show, and filter", async ({ page, see, click, texts, shoot }) => {
  await page.goto(TICKETS);
  await click("#list a", "Refund for a leaking dry bag");
  await see("#p2 h3", "Pannier rack does not fit");
  await see("#to-p2", "Pannier rack does not fit");
  await shoot("browse");
  await click("#p1 .chips button", "Larkspur");
  await see("#p3 .gap", "Page 2 is not in this filter");
  await see("#list a", "2 pages");
  assert.deepEqual(await texts("#list strong"), ["c-1042", "c-3377", "ticket:5163"]);
  await page.fill("[name=wanted]", "email");
  await page.focus("[name=field]");
  await page.selectOption("[name=field]", "channel");
  await page.press("[name=wanted]", "Enter");
  await see("#conditions button", "channel: email");
  await see("#pages", "No page of this conversation");
  await page.reload();
  await click("#conditions button", "Larkspur");
  await see("#p2", "Drover");
  await page.fill("[name=query]", "racks");
  await see("#hits h2", /^1 page$/);
  await shoot("filter");
});

visit("removed pages are gaps, and a forgotten conversation is explained", async ({ page, see, shoot }) => {
  await page.goto(`${EXPIRED}/#conversation=c-1042&page=1`);
  await see("#p2 .gap", "Page 1 was removed");
  await see("#bookmarks .gap", "Page 1 was removed");
  await see("#bookmarks [aria-current]", "p2");
  await see("#extent", "2 pages · 9 turns");
  await shoot("gap");
  await page.goto(`${EXPIRED}/#conversation=c-2210`);
  await see("#status", "It may have been forgotten");
  assert.doesNotMatch(await page.content(), /Drover/);
});

for (const [name, fault, message] of [
  ["an unreachable server", (reply) => reply.destroy(), "The server cannot be reached."],
  ["a proxy's 502", (reply) => reply.writeHead(502).end("<h1>Bad Gateway</h1>"), "not available (error 502)"],
]) {
  visit(`${name} leaves no other customer's chat, and can be tried again`, async ({ t, page, see, click, shoot }) => {
    const proxy = await startProxy(t, SAMPLE);
    await page.goto(`${proxy.url}/#conversation=maya`);
    await see("#p1", "Juniper");
    await see("#list a", "tomas");
    const held = new Promise((resolve) => (proxy.fault = resolve));
    await click("#list a", "tomas");
    await see("#status", "Loading");
    assert.doesNotMatch(await page.locator("main").textContent(), /Juniper|maya|120 turns/);
    proxy.fault = fault;
    fault(await held);
    await see("#status", message);
    await shoot("failure");
    proxy.fault = null;
    await click("#list a", "tomas");
    await see("#p1", "Ashby Scouts");

    proxy.fault = fault;
    await page.fill("[name=query]", "canoes");
    for (const part of ["#hits", "#status"]) await see(part, message);
    proxy.fault = null;
    for (const part of ["#hits", "#status"]) await click(`${part} button`, "Try again");
    await see("#hits a", "tomas");
    await see("#p1", "Ashby Scouts");
  });
}

visit("a wrong token gets a message and another try", async ({ page, see, shoot }) => {
  const enter = async (token) => {
    await page.fill("[name=token]", token);
    await page.keyboard.press("Enter");
  };
  await page.goto(`${LOCKED}/#conversation=maya`);
  await see("#unlock");
  assert.equal(await page.textContent("#refused"), "");
  for (const wrong of ["sesame", "“open”", "сезам"]) {
    await enter(wrong);
    await see("#refused", "not the token");
    await page.reload();
  }
  await see("#unlock");
  await shoot("token");
  await enter("open-sésame ");
  await see("#p1", "Juniper");
  await see("#list a", "tomas");
});

visit("markup stays text", async ({ page, see, click }) => {
  await page.goto(AWKWARD);
  await click("#list a", "<b>a/b #1</b>");
  await see("#title", "<b>a/b #1</b>");
  await see("#p1", "<script>window.ran=true</script></pre>");
  await see("#p1 h3", "<img src=y> & co");
  await click("#p1 .chips button", "<img src=z>=&");
  await see("#conditions", "brand: <img src=z>=&");
  await page.fill("[name=query]", "zeppelin");
  await see("#hits a", "<img src=x");
  await see("#p1 .match", "zeppelin");
  assert.equal(await page.locator("img").count(), 1, "only the logo");
  await click("#context-tab");
  await see("#context", "<img src=x");
  assert.equal(await page.locator("main img, main script, #title b").count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.doesNotMatch(await page.content(), /sk-proj-Zq81/);
});

visit("the bookmark and the URL follow the page in view", async ({ page, see, click, box }) => {
  await page.goto(`${AWKWARD}/#conversation=long`);
  await see("#p1");
  await page.mouse.move(900, 500);
  await page.mouse.wheel(0, (await box("#p30")).y);
  await see("#bookmarks [aria-current]", "p30");
  assert.match(page.url(), /page=30$/);
  assert.ok((await box("#to-p30")).y < 900, "the bookmark is in view");
  await click(".step", "Later pages");
  await see("#p51", "Parcel K1000 ");
  await click("#to-p120");
  await see("#p120", "Parcel K2399 ");
  await page.goBack();
  await see("#bookmarks [aria-current]", "p51");
});

visit("a clicked bookmark gives the keys to the pages, and stays in view when the window turns", async ({ page, see, click, box }) => {
  await page.goto(`${AWKWARD}/#conversation=long`);
  await click("#to-p40");
  await see("#bookmarks [aria-current]", "p40");
  await see("#pages:focus");
  for (const [width, height] of [[390, 844], [844, 390], [960, 800], [1400, 900]]) {
    await page.setViewportSize({ width, height });
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
    const { x, y } = await box("#to-p40");
    assert.ok(x >= 0 && x < width && y >= 0 && y < height, `the bookmark is in view at ${width} px`);
    assert.match(page.url(), /page=40$/);
  }
  await page.keyboard.press("PageDown");
  await see("#bookmarks [aria-current]", "p41");
});

visit("a new query after Back is a new step", async ({ page, see, click }) => {
  await page.goto(TICKETS);
  await page.fill("[name=query]", "stove");
  await click("#hits a");
  await see("#p1");
  await page.goBack();
  await see("#welcome");
  await page.fill("[name=query]", "rack");
  await page.waitForURL(/query=rack/);
  await page.goBack();
  await see("#hits .match", "stove");
  assert.equal(await page.inputValue("[name=query]"), "stove");
});

visit("a search survives reloading and Back, and its hit marks the words", async ({ page, see, click, box, shoot }) => {
  await page.goto(SAMPLE);
  await page.locator("[name=query]").pressSequentially("allergies", { delay: 60 });
  await page.waitForURL(/query=allergies/);
  await click("#hits .match", "allergy");
  await see("#p2 .match", "allergy");
  await page.emulateMedia({ colorScheme: "dark" });
  await shoot("search");
  await page.reload();
  await see("#hits [aria-current]", "maya");
  await page.fill("[name=query]", "富士山");
  await click("#hits a", "haruto");
  await see("#p1 .match", /^富士山$/);
  await page.goBack();
  await page.goBack();
  await see("#hits a", "allergy");
  assert.equal(await page.inputValue("[name=query]"), "allergies");
  assert.ok((await box("#p2 .match")).y < 900);
});

visit("hits go on, start at the top, and ids are found by a part", async ({ page, see, click, texts }) => {
  await page.goto(`${AWKWARD}/#query=kettle`);
  for (const heading of ["The best 30 pages", "The best 60 pages"]) {
    await see("#hits h2", heading);
    await click("#hits button", "Show more");
  }
  await see("#hits h2", /^70 pages$/);
  assert.equal(new Set(await texts("#hits strong")).size, 70);
  const scrolled = () => page.locator("#list").evaluate((list) => list.scrollTop);
  assert.ok(await scrolled() > 0);
  await page.fill("[name=query]", "leaks");
  await see("#hits h2", "The best 30 pages");
  assert.equal(await scrolled(), 0);

  await page.fill("[name=query]", "aSE-6");
  await click("#conversations button", "Show more");
  await see("#conversations a", "Case-69");
  assert.equal((await texts("#conversations strong")).length, 11);
  await page.fill("[name=query]", "e");
  await see("#conversations li:first-child strong", /^e$/);
});

visit("a pasted log is whole, but laid out only where it is in view", async ({ t, page, see, click, box, shoot }) => {
  const start = performance.now();
  await page.goto(`${AWKWARD}/#conversation=log&query=walrus`);
  await see(".long .match", "walrus");
  await shoot("log");
  t.diagnostic(`shown after ${Math.round(performance.now() - start)} ms`);
  assert.equal((await page.textContent(".long")).length, 900_012);
  const { y } = await box(".long .match");
  assert.ok(y > 0 && y < 900, "the match is in view");
  const laidOut = (blocks) => blocks.filter((block) => {
    const probe = block.appendChild(document.createElement("span"));
    return probe.checkVisibility({ contentVisibilityAuto: true });
  }).length;
  assert.ok(await page.locator(".long .block").evaluateAll(laidOut) < 20);
  await click("#context-tab");
  await see("#context", "Here is the log");
  assert.ok(await page.locator("#context .block").evaluateAll(laidOut) < 20);
});

visit("the keyboard reaches the bookmarks in a few presses", async ({ page, see }) => {
  await page.goto(`${AWKWARD}/#conversation=long`);
  await see("#p1");
  await see("#list a");
  for (let presses = 0; await page.locator("#bookmarks :focus").count() === 0; presses++) {
    assert.ok(presses < 10);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await see("#bookmarks [aria-current]:focus", "p2");
  await page.keyboard.press("Tab");
  await see("#pages:focus");
});

for (const [width, height] of [[390, 844], [844, 390], [667, 375], [960, 800], [1400, 900]]) {
  visit(`the page fits ${width} by ${height}`, async ({ page, see, click, box, shoot }) => {
    await page.goto(TICKETS);
    await see("#list a");
    assert.ok((await box("#list")).height > height * 0.7, "the list has room");
    await shoot(`${width}-list`);
    await click("#list a", "c-3377");
    await see("#p1 time", "08:41 UTC");
    await shoot(`${width}-pages`);
    await see("#p1 cite", "customer");
    assert.ok(await page.locator("#pages").evaluate((pages) => pages.scrollWidth === pages.clientWidth), "the text wraps");
    assert.ok((await box(".turn p")).width > Math.min(width * 0.55, 550), "the text has room");
    assert.ok((await box("#pages")).height > height * 0.7, "the pages have room");
    await click("#to-p2");
    await see("#bookmarks [aria-current]", "p2");
    await click("#context-tab");
    await see("#context", "map cases");
    await shoot(`${width}-context`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    if (width < 900) await click("#back");
    await see("#list a");
  }, { width, height });
}
