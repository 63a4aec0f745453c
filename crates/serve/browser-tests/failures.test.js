// A server that is gone, or that is slow.

import assert from "node:assert/strict";
import { query, visit } from "./harness.js";
import { choose, click, count, moves, settled } from "./page.js";

const VIEW = "**/view";

visit("the table's reply outlasts a lost network", "table=connect&opponent=second", async (page) => {
  await page.route(VIEW, (route) => (route.request().postDataJSON().ply === 2 ? route.abort() : route.continue()));
  await page.click('#board [data-move="1"]');
  await page.waitForSelector("#problem:has-text('does not answer')");
  assert.equal(await count(page, "#board .target"), 0);
  await page.keyboard.press("5");
  await page.unroute(VIEW);
  await settled(page);
  assert.deepEqual(await moves(page), ["1", query("connect", "1").moves[0].move]);
  assert.equal(await count(page, ".problem:visible"), 0);
});

visit("with the server gone, the controls still agree with the board", "table=connect&moves=3", async (page) => {
  await page.route(VIEW, (route) => route.abort());
  await page.uncheck("#values");
  assert.equal(await count(page, ".win, .draw, .loss"), 0);
  assert.equal(await choose(page, "#tables", "nim"), query("connect", "3").position);
  assert.equal(await page.inputValue("#tables"), "connect");
  assert.match(await page.innerText("#problem"), /does not answer/);
});

visit("a slow answer shows a sign of waiting, and clicks are not saved up", "table=connect", async (page) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(VIEW, (route) => released.then(() => route.continue()));
  for (const column of [1, 2, 3]) await page.click(`#board [data-move="${column}"]`);
  await page.waitForSelector("#waiting:has-text('Still waiting')");
  release();
  await settled(page);
  assert.deepEqual([await moves(page), await page.isVisible("#waiting")], [["1"], false]);
  assert.equal(await click(page, '#board [data-move="5"]'), query("connect", "15").position);
});
