// Games from files: hexagons, dominoes, passes and puzzles.

import assert from "node:assert/strict";
import { query, visit } from "./harness.js";
import { box, checkMarks, click, count, drag, moves, paste, square, target, text } from "./page.js";

visit("hexagons touch their six neighbours, and each side has its edges", "table=hex", async (page) => {
  await checkMarks(page, query("hex", "start"));
  const middle = await box(page, square(1, 1));
  for (const [row, column] of [
    [0, 1],
    [0, 2],
    [1, 0],
    [1, 2],
    [2, 0],
    [2, 1],
  ]) {
    const { x, y } = await box(page, square(row, column));
    assert.ok(Math.abs(Math.hypot(x - middle.x, y - middle.y) - middle.width) < 1, `${row} ${column}`);
  }
  assert.deepEqual(
    [await count(page, ".bands [data-colour=red]"), await count(page, ".bands [data-colour=blue]")],
    [12, 12],
  );
  assert.match(await text(page, "#rules"), /must join the top row/);
  await paste(page, "b1 a1 b2 a2");
  await click(page, target(2, 0));
  assert.deepEqual([await text(page, "#verdict"), await count(page, ".remarked [data-colour=red]")], ["X has won", 3]);
});

visit("a domino is laid from either end, by clicks or by a drag", "table=dominoes", async (page) => {
  await page.click(target(1, 0));
  await click(page, target(0, 0));
  await drag(page, square(2, 2), square(2, 1));
  assert.deepEqual(await moves(page), ["a3-a2", "b1-c1"]);
  const colours = await page.$$eval(".dominoes polyline", (all) => all.map(({ dataset }) => dataset.colour));
  assert.deepEqual(colours, ["red", "blue"]);
});

visit("moves that share their cells are told apart, and a pass has a button", "table=flips", async (page) => {
  await page.click(target(0, 1));
  await page.click(target(0, 2));
  assert.equal(await count(page, "#choices .stone"), 2);
  await click(page, '#choices [data-move$="=x"]');
  await click(page, '#choices [data-move="pass"]');
  assert.deepEqual(await moves(page), ["b1-c1%3Dx", "pass"].map(decodeURIComponent));
});

visit("a puzzle has no opponent, and its holes are no cells", "table=pegs", async (page) => {
  assert.match(await text(page, "#verdict"), /Your move\s+solvable in 1 move/);
  assert.deepEqual([await page.isVisible("#opponent"), await count(page, ".again")], [false, 0]);
  await drag(page, square(1, 0), square(1, 2));
  assert.equal(await text(page, "#verdict"), "Solved");
});
