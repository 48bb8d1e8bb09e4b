// Uses the page as a person would. browser_test.go starts the two servers.

import assert from "node:assert/strict";
import { chromium } from "playwright-core";

const [executablePath, sample, locked] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
page.setDefaultTimeout(20_000);

const faults = [];
page.on("pageerror", (error) => faults.push(error.message));
page.on("request", (request) => {
  if (![sample, locked].includes(new URL(request.url()).origin)) faults.push(`asked for ${request.url()}`);
});

const shoot = (name) => process.env.DOGEAR_SCREENSHOTS && page.screenshot({ path: `${process.env.DOGEAR_SCREENSHOTS}/${name}.png` });
const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const click = (selector, hasText) => page.locator(selector, { hasText }).first().click();

async function browseTheSample() {
  await page.goto(sample);
  await see("#welcome");
  await click("#list a", "maya");
  await see("#p1", "Juniper is a border collie");
  const { pages } = await (await fetch(`${sample}/v1/bookmarks?conversation=maya`)).json();
  assert.deepEqual(await page.locator("#bookmarks span").allTextContents(), pages.map((p) => p.keywords.join(", ")));
  const marked = (await page.locator("#p1 mark").allTextContents()).join("\n").toLowerCase();
  assert.ok(marked.includes(pages[0].keywords[0].toLowerCase().split(" ")[0]), "a keyword is highlighted");

  await click("#bookmarks a", "p3");
  await see("#bookmarks [aria-current]", "p3");
  assert.ok((await page.locator("#p3").boundingBox()).y < 200, "the page is scrolled into view");
  await shoot("browse");

  await click("#context-tab");
  await page.fill("[name=active]", "1");
  await page.keyboard.press("Enter");
  const exact = await (await fetch(`${sample}/v1/context?conversation=maya&for=text&active=1`)).text();
  await page.waitForFunction((text) => document.getElementById("context").textContent === text, exact);
  await shoot("context");
  await page.selectOption("[name=for]", "anthropic");
  await see("#context", "input_schema");

  await page.fill("[name=query]", "border collie");
  await click("#list [data-page] mark", "collie");
  await see("#p1", "Juniper is a border collie");
  await page.emulateMedia({ colorScheme: "dark" });
  await shoot("search");
  await page.emulateMedia({ colorScheme: "light" });

  await page.goto(`${sample}/#conversation=nobody`);
  await see("#problem", "no conversation");
}

async function readMarkupBehindAToken() {
  await page.goto(locked);
  await page.fill("[name=token]", "open-sesame");
  await page.keyboard.press("Enter");
  await click("#list a", "<b>a/b #1</b>");
  await see("#title", "<b>a/b #1</b>");
  await see("#p1", "<script>window.ran=true</script></pre>");
  await page.fill("[name=query]", "zeppelin");
  await see("#list [data-page]", "<img src=x");
  await shoot("markup");
  await click("#context-tab");
  await see("#context", "<img src=x");
  assert.equal(await page.locator("main img, main script, #list img, #list script, #title b").count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.doesNotMatch(await page.content(), /sk-proj-Zq81/);
}

async function moveThroughALongHistory() {
  await page.fill("[name=query]", "long");
  await click("#list a", "120 pages");
  await click(".step", "Later pages");
  await see("#p51", "Parcel K1000 ");
  await click("#bookmarks a", "p120");
  await see("#p120", "Parcel K2399 ");
  await page.goBack();
  await see("#bookmarks [aria-current]", "p51");
}

try {
  await browseTheSample();
  await readMarkupBehindAToken();
  await moveThroughALongHistory();
  assert.deepEqual(faults, []);
} finally {
  await browser.close();
}
