// Boards too large for the screen, and screens too small for the page.

import assert from "node:assert/strict";
import { PHONE, TABLES, visit } from "./harness.js";
import { choose, click, count, follow, press, settled, square } from "./page.js";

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
