// The explorer in headless Chromium. HINDSOLVE_BINARY names the program, if it is not on PATH.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { checkMarks, click, press, query, settled, start } from "./harness.js";

const TABLES = {
  connect: "connect:5x4 --distance",
  chomp: "chomp:4x6 --distance",
  wide: "chomp:2x3000",
  noughts: "tictactoe",
  nim: "nim:3+4+13",
  chess: "chess:KPvK",
  checkers: "checkers:2",
};
const PILE = "takeaway:1000000000000000000,take=1-3";
const PHONE = { width: 360, height: 740 };
const site = await start(TABLES, [PILE]);
const context = await site.browser.newContext({ reducedMotion: "reduce", hasTouch: true });
after(site.stop);

/**
 * A test on a page opened at this address. It also fails if a script does, or if anything is fetched from elsewhere.
 * @param {string} name
 * @param {string} address
 * @param {(page: Page) => Promise<void>} steps
 */
function visit(name, address, steps) {
  test(name, async () => {
    const page = await context.newPage();
    /** @type {string[]} */
    const trouble = [];
    page.on("pageerror", (error) => trouble.push(error.message));
    page.on("request", (request) => request.url().startsWith(site.url) || trouble.push(request.url()));
    await page.goto(`${site.url}#${address}`);
    await settled(page);
    await steps(page);
    await page.close();
    assert.deepEqual(trouble, []);
  });
}

/** @param {Page} page */
const moves = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1)).get("moves")?.split(",") ?? [];

visit("a whole game of Connect has the marks of query, and its strip the slips", "table=connect", async (page) => {
  /** @type {[string[], string[]]} */
  const [played, slips] = [[], []];
  let answer = query("connect", "start");
  while (!answer.finished) {
    await checkMarks(page, answer);
    // Each side errs now and then, so that all three marks come up.
    const chosen = answer.moves.at(played.length % 5 === 2 ? -1 : 0) ?? assert.fail();
    await click(page, `#board [data-move="${chosen.move}"]`);
    played.push(chosen.move);
    if (chosen.value !== answer.value) slips.push(String(played.length));
    answer = query("connect", played.join(""));
  }
  await checkMarks(page, answer);
  assert.match(await page.innerText("#verdict"), answer.value === "draw" ? /drawn/ : /has won/);
  assert.equal(await page.locator("#board .disc").count(), played.length);
  assert.ok(slips.length > 0);
  assert.deepEqual(await page.$$eval(".step.turn", (steps) => steps.map((step) => step.dataset.key)), slips);
  assert.deepEqual(moves(page), played);
});

visit("a whole game of Chomp has the marks of query", "table=chomp", async (page) => {
  let [rows, plies] = [[6, 6, 6, 6], 0];
  for (; rows.length > 0; plies += 1) {
    const answer = query("chomp", rows.join(","));
    await checkMarks(page, answer);
    const { move } = answer.moves[0] ?? assert.fail();
    const [row = 0, column = 0] = move.split(":").map(Number);
    await click(page, `#board [data-move="${move}"][data-row="${4 - row}"][data-column="${column - 1}"]`);
    rows = rows.map((length, at) => (at + 1 >= row ? Math.min(length, column - 1) : length)).filter(Boolean);
  }
  await checkMarks(page, query("chomp", "0"));
  assert.equal(await page.innerText("#verdict"), "Player 1 has won");
  assert.equal(moves(page).length, plies);
});

visit("keys play, undo and redo, and the address keeps it all", "table=connect&position=33", async (page) => {
  const best = query("connect", "331").moves[0]?.move;
  const end = query("connect", `331${best}`).position;
  assert.equal(await press(page, "1", "Space"), end);
  assert.equal(await press(page, "ArrowLeft", "u", "u"), query("connect", "3").position);
  await page.reload();
  assert.equal(await press(page), query("connect", "3").position);
  await page.focus("#undo");
  assert.equal(await press(page, "r", "ArrowRight", "Space"), end);
  assert.equal(await press(page, "Home"), query("connect", "start").position);
  assert.equal(await press(page, "End"), end);
});

visit("the board is played by Tab, arrows and Enter", "table=noughts", async (page) => {
  await page.focus("header a");
  assert.equal(await press(page, "Tab", "ArrowUp", "ArrowRight", "Enter"), ".../.x./...");
  assert.equal(await press(page, "ArrowRight", "Enter"), ".../.x./.o.");
});

visit("the table plays a side, and undo passes over its reply", "table=nim", async (page) => {
  await page.uncheck("#values");
  await page.selectOption("#opponent", "first");
  assert.equal(await press(page), "3,4,7");
  assert.equal(await page.locator(".win, .loss, .level, .best").count(), 0);
  await click(page, '#board [data-move="3:7"]');
  assert.equal(await press(page), "3,3,0");
  await click(page, "#undo");
  assert.equal(await press(page, "u"), "3,4,7");
});

visit("a position is pasted, and a bad one or a bad link is explained", "table=connect&moves=9", async (page) => {
  assert.match(await page.innerText("#problem"), /not a legal move/);
  await page.fill("#position", "11111");
  await press(page, "Enter");
  assert.match(await page.innerText("#refusal"), /full/);
  await page.fill("#position", "2324");
  await press(page, "Enter");
  await checkMarks(page, query("connect", "2324"));
  assert.equal(await page.locator(".problem:visible").count(), 0);
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", " 55\n");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  assert.equal(await press(page), query("connect", "55").position);
});

visit("a pawn is promoted by choice", "table=chess&position=8/2P5/8/8/1k6/8/4K3/8 w - - 0 1", async (page) => {
  await page.click('.lifts[data-row="1"]');
  await page.click('#board [data-move^="c7c8"]');
  assert.equal(await page.locator("#choices button").count(), 4);
  await click(page, '#choices :text("c7c8n: draw")');
  assert.match(await press(page), /^2N5\/8\/8\/8\/1k6\/8\/4K3\/8 b/);
});

visit("a long bar is shown in part, and a vast pile as a number", "table=wide", async (page) => {
  assert.equal(await page.getAttribute("#board .best", "data-move"), "2:3000");
  await page.fill("#columns", "1500");
  await click(page, '#board [data-move="2:1505"]');
  await page.fill("#move", "1:7");
  assert.equal(await press(page, "Enter"), "6,6");
  await page.selectOption("#tables", { index: Object.keys(TABLES).length });
  await click(page, '#moves [data-move="3"]');
  assert.equal(await page.innerText("#board"), "999999999999999997");
});

visit("every board fits a phone, and is played by touch", "", async (page) => {
  await page.setViewportSize(PHONE);
  for (const table of Object.keys(TABLES)) {
    await page.selectOption("#tables", table);
    const before = await press(page);
    if (await page.locator(".lifts").count()) await page.tap(".lifts >> nth=0");
    await page.tap("#board [data-move] >> nth=0");
    if (await page.isVisible("#choices")) await page.tap("#choices button >> nth=0");
    assert.notEqual(await press(page), before, table);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width, table);
  }
});
