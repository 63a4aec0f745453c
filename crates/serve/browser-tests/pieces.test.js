// Chess and checkers: promotions, jumps, endings and setting up.

import assert from "node:assert/strict";
import { visit } from "./harness.js";
import { box, choose, click, count, drag, field, moves, paste, press, square, target } from "./page.js";

visit(
  "a pawn is promoted by choosing a piece",
  "table=chess&position=8/2P5/8/8/1k6/8/4K3/8 w - - 0 1",
  async (page) => {
    await page.click(target(1, 2));
    await page.click(target(0, 2));
    const pieces = await page.$$eval("#choices button use", (all) => all.map((use) => use.getAttribute("href").at(-1)));
    assert.deepEqual(pieces, ["q", "r", "b", "n"]);
    assert.equal(await page.getAttribute('#choices [data-move="c7c8n"]', "aria-label"), "White knight: draw");
    assert.match(
      await press(page, "ArrowRight", "ArrowRight", "ArrowRight", "Space"),
      /^2N5\/8\/8\/8\/1k6\/8\/4K3\/8 b/,
    );
  },
);

visit("a jump goes hop by hop, by clicks or by drags", "table=checkers&position=B:W15,23:B11", async (page) => {
  await page.click(target(2, 5));
  await page.click(target(4, 3));
  assert.deepEqual([await moves(page), await page.getAttribute(square(4, 3), "data-letter")], [[], "b"]);
  await click(page, target(6, 5));
  assert.deepEqual([await moves(page), await count(page, "#board .gone")], [["11x18x27"], 2]);
  await click(page, "#again");
  await page.click(target(2, 5));
  await click(page, target(6, 5));
  assert.deepEqual(await moves(page), ["11x18x27"]);
  await click(page, "#again");
  await drag(page, square(2, 5), square(4, 3));
  await drag(page, square(4, 3), square(6, 5));
  assert.equal(await page.innerText("#verdict"), "Black has won");
});

visit(
  "check, stalemate and a third repetition are named",
  "table=chess&position=k7/8/8/8/8/8/8/1Q2K3 w",
  async (page) => {
    await click(page, '#moves [data-move="b1a1"]');
    assert.deepEqual([await page.innerText("#remark"), await count(page, "#board .remarked")], ["Check.", 1]);
    await press(page, "u");
    await click(page, '#moves [data-move="b1b6"]');
    assert.deepEqual(
      [await page.innerText("#verdict"), await page.innerText("#remark")],
      ["The game is drawn", "Stalemate."],
    );
    await press(page, "u");
    const round = ["e1e2", "a8a7", "e2e1", "a7a8"];
    for (const move of [...round, ...round]) await click(page, `#moves [data-move="${move}"]`);
    assert.equal(await page.innerText("#verdict"), "The game is drawn by repetition");
    assert.equal(await count(page, "#board .target, #moves .chip"), 0);
  },
);

visit(
  "a piece is dragged by touch, and bare kings are a draw",
  "table=chess&position=8/8/8/8/8/8/P7/k6K b",
  async (page) => {
    const touch = await page.context().newCDPSession(page);
    for (const [type, row] of [
      ["touchStart", 7],
      ["touchMove", 6],
      ["touchEnd", 6],
    ]) {
      const { x, y, width } = await box(page, square(row, 0));
      const touchPoints = type === "touchEnd" ? [] : [{ x: x + width / 2, y: y + width / 2 }];
      await touch.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await page.waitForSelector("#board .over");
    assert.deepEqual(
      [await page.innerText("#verdict"), await page.innerText("#remark")],
      ["The game is drawn", "Nobody can mate."],
    );
  },
);

visit("a new ending is won for the side that is asked for", "table=chess", async (page) => {
  for (const table of ["chess", "checkers"]) {
    await choose(page, "#tables", table);
    for (const side of ["Black", "White"]) {
      await choose(page, "#winner", side);
      await click(page, "#restart");
      assert.match(await page.innerText("#verdict"), RegExp(`^${side} to move\\s+wins`));
    }
  }
});

visit("a position is set up, and an illegal one is explained", "table=chess", async (page) => {
  await paste(page, "k7/8/8/8/8/8/8/1Q2K3 w");
  await press(page, "f");
  await page.click("#set-up");
  await drag(page, square(0, 0), square(3, 3));
  await drag(page, square(7, 1), "#verdict");
  await page.click('#palette [data-key="p"]');
  await page.click(target(0, 7));
  await click(page, "#done");
  assert.match(await page.innerText("#bad-setup"), /pawn on h8/);
  await drag(page, square(0, 7), square(1, 7));
  await choose(page, "#to-move", "Black");
  assert.equal(await click(page, "#done"), "8/7p/8/3k4/8/8/8/4K3 b - - 0 1");
  assert.equal(await field(page, "board"), "turned");
  assert.match(await click(page, "#previous"), /^k7/);
});
