// Boards too large for the screen, and screens too small for the page.

import assert from "node:assert/strict";
import { PHONE, query, TABLES, visit } from "./harness.js";
import { box, choose, click, count, follow, press, settled, square, style } from "./page.js";

/** Whether the first such element is wholly inside the second, and inside the window. */
function isInSight(page, selector, frame = "html") {
  return page.$eval(
    selector,
    (element, frame) => {
      const [inner, outer] = [element, document.querySelector(frame)].map((each) => each.getBoundingClientRect());
      return inner.left >= outer.left && inner.right <= outer.right && inner.top >= 0 && inner.bottom <= innerHeight;
    },
    frame,
  );
}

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

visit(
  "with values hidden, neither the view nor the list finds the winning bite",
  "table=wide&values=off",
  async (page) => {
    assert.deepEqual([await count(page, square(1, 0)), await count(page, '[data-move="2:3000"]')], [1, 0]);
    await follow(page, "table=wide");
    await click(page, "#restart");
    assert.equal(await count(page, '#board [data-move="2:3000"]'), 1);
    await click(page, "#values");
    assert.deepEqual([await count(page, square(1, 0)), await count(page, '[data-move="2:3000"]')], [1, 0]);
    await page.setViewportSize(PHONE);
    await follow(page, "table=bar&values=off");
    assert.equal(await page.$eval("#board", (board) => board.scrollLeft), 0);
  },
);

visit("on a phone the bar, its poison and the verdict stay in sight", "table=bar&values=off", async (page) => {
  await page.setViewportSize(PHONE);
  await page.reload();
  await settled(page);
  assert.ok(await page.isVisible("#wider"));
  await page.$eval("#board", (board) => (board.scrollLeft = board.scrollWidth));
  await click(page, '#moves [data-move="1:3"]');
  await page.locator("#board").scrollIntoViewIfNeeded();
  assert.ok(await isInSight(page, square(2, 1), "#board"));
  await page.check("#values");
  await page.fill("#position", "5,3");
  await press(page, "Enter");
  assert.ok(await isInSight(page, "#verdict"));
  assert.deepEqual(
    [
      await isInSight(page, "#board .skull", "#board"),
      await count(page, ".poison"),
      await page.isVisible(".poison .mark"),
    ],
    [true, 1, false],
  );
});

visit("a bar that is wider than a phone is shown whole beneath it", "table=bar", async (page) => {
  assert.equal(await page.isVisible("#overview"), false);
  await page.setViewportSize(PHONE);
  await page.waitForSelector("#overview");
  const wins = query("bar", "start").moves.filter(({ value }) => value === "win");
  assert.deepEqual(
    [await count(page, "#overview .winning"), await count(page, "#overview .poisoned")],
    [wins.length, 1],
  );
  for (const [place, selector] of [
    ["#overview .poisoned", "#board .skull"],
    ["#overview .winning", "#board .best"],
  ]) {
    const { x, y } = await box(page, place);
    await page.touchscreen.tap(x + 2, y + 2);
    assert.ok(await isInSight(page, selector, "#board"), selector);
  }
  await click(page, "#values");
  assert.equal(await count(page, "#overview .winning"), 0);
});

visit("the result and the move that lost are in sight with the board", "", async (page) => {
  for (const size of [{ width: 1280, height: 800 }, PHONE]) {
    await page.setViewportSize(size);
    await follow(page, "table=connect&moves=1,2,1,2,1,3&values=off");
    await click(page, '#board [data-move="1"]');
    for (const part of ["#verdict", "#settled .mistake"]) assert.ok(await isInSight(page, part), part);
  }
});

visit(
  "a board of plain letters, as a Python game has, is played from a list beside it",
  "table=noughts",
  async (page) => {
    await page.route("**/view", async (route) => {
      const view = await (await route.fetch()).json();
      const options = view.options.map((option) => ({ ...option, route: null }));
      await route.fulfill({ json: { ...view, options, last: null, board: { ...view.board, style: "letters" } } });
    });
    await page.setViewportSize(PHONE);
    await page.reload();
    await settled(page);
    for (const move of ["b2", "a1"]) await click(page, `#moves [data-move="${move}"]`);
    for (const part of ['.last[data-letter="o"]', "#board .label", "#moves .chip"])
      assert.ok(await isInSight(page, part), part);
    assert.notEqual(await style(page, '[data-letter="x"]', "color"), await style(page, '[data-letter="o"]', "color"));
  },
);

visit("every board fits a phone, also in large text, and is played by touch", "", async (page) => {
  await page.setViewportSize(PHONE);
  for (const table of Object.keys(TABLES)) {
    const before = await choose(page, "#tables", table);
    assert.ok(await page.innerText("#rules"), table);
    const sizes = await page.$$eval("#board .mark", (marks) => marks.map((mark) => getComputedStyle(mark).fontSize));
    assert.ok(Math.min(...sizes.map(parseFloat)) >= 11, table);
    if (await count(page, ".lifts")) await page.tap(".lifts >> nth=0");
    while ((await settled(page)) === before) {
      await page.tap(`${(await page.isVisible("#choices")) ? "#choices" : "#board"} [data-move] >> nth=0`);
    }
    for (const size of ["200%", ""]) {
      const spills = await page.evaluate((size) => {
        document.documentElement.style.fontSize = size;
        const edge = (element) => element.getBoundingClientRect().right;
        const controls = [...document.querySelectorAll(".controls button, form *, .settings select")];
        const out = controls.filter((control) => edge(control) > edge(control.closest(".card")));
        return [document.documentElement.scrollWidth, out.length];
      }, size);
      assert.deepEqual(spills, [PHONE.width, 0], `${table} ${size}`);
    }
  }
});
