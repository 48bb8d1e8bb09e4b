// Opens the reports that browser_test.go wrote beside this file, on a phone, a small window and a large one.

import assert from "node:assert/strict";
import { chromium } from "playwright-core";

const expected = {
  planted: { rows: 4, verdicts: ["strategy"], columns: ["accuracy", "named"] },
  offline: { rows: 16, verdicts: ["strategy", "page boundary", "eviction"], columns: ["vs best", "active"] },
  llm: { rows: 3, verdicts: ["strategy", "method", "strategy"], columns: ["trigger", "precision", "LLM tokens", "LLM cost", "score", "second"] },
};

// Runs in the page, and lists what a reader could not see whole without scrolling sideways.
function cutOff() {
  const hidden = (element) => {
    const box = element.getBoundingClientRect();
    const frame = element.closest(".scroll, svg").getBoundingClientRect();
    if (!element.matches("td") && box.top < frame.top) return true;
    return box.left < frame.left || box.right > Math.min(frame.right, innerWidth) || (element.matches("td") && element.scrollWidth > element.clientWidth + 1);
  };
  const shown = [...document.querySelectorAll("td, circle, svg text")].filter((element) => element.getBoundingClientRect().width > 0);
  const tiny = (element) => element.matches("text") && element.getBoundingClientRect().height < 10;
  return shown.filter((element) => hidden(element) || tiny(element)).map((element) => element.outerHTML);
}

const browser = await chromium.launch({ executablePath: process.argv[2] });
try {
  const page = await browser.newPage();
  page.on("request", (request) => assert.match(request.url(), /^file:.*\.html$/));
  for (const [name, want] of Object.entries(expected)) {
    await page.goto(new URL(`${name}.html`, import.meta.url).href);
    assert.deepEqual(await page.locator(".verdicts small").allTextContents(), want.verdicts);
    for (const width of [390, 700, 960, 1400]) {
      await page.setViewportSize({ width, height: 900 });
      if (process.env.DOGEAR_SCREENSHOTS) await page.screenshot({ path: `${process.env.DOGEAR_SCREENSHOTS}/report-${name}-${width}.png`, fullPage: true });
      const where = `${name} at ${width} px`;
      assert.deepEqual(await page.evaluate(cutOff), [], where);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, where);
      assert.equal(await page.locator("circle:visible").count(), want.rows, where);
      for (const column of want.columns) assert.match(await page.locator(`td[data-name="${column}"]:visible`).last().innerText(), /\d|best/, `${column} of ${where}`);
    }
    assert.ok(await page.locator("th").first().isVisible(), `${name} is a table in a large window`);
  }
} finally {
  await browser.close();
}
