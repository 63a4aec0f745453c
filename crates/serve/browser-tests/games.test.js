// Whole games, in Chromium and in Firefox.

import assert from "node:assert/strict";
import { query, visit } from "./harness.js";
import { box, checkMarks, choose, click, count, drag, field, moves, press, square, style, text } from "./page.js";

visit("a whole game of Connect has the marks of query, and its strip the slips", "table=connect", async (page) => {
  const [played, slips] = [[], []];
  let answer = query("connect", "start");
  while (!answer.finished) {
    await checkMarks(page, answer);
    // Each side errs now and then, so that all three marks come up.
    const chosen = answer.moves.at(played.length % 5 === 2 ? -1 : 0);
    await click(page, `#board [data-move="${chosen.move}"]`);
    played.push(chosen.move);
    if (chosen.value !== answer.value) slips.push(String(played.length));
    answer = query("connect", played.join(""));
  }
  await checkMarks(page, answer);
  assert.match(await text(page, "#verdict"), answer.value === "draw" ? /drawn/ : /has won/);
  assert.equal(await count(page, "#board .disc"), played.length);
  assert.ok(slips.length > 0);
  assert.deepEqual(await page.$$eval(".step.turn", (steps) => steps.map((step) => step.dataset.key)), slips);
  assert.deepEqual(await moves(page), played);
});

visit("a whole game of Chomp has the marks of query", "table=chomp", async (page) => {
  let [rows, plies] = [[6, 6, 6, 6], 0];
  for (; rows.length > 0; plies += 1) {
    const answer = query("chomp", rows.join(","));
    await checkMarks(page, answer);
    const { move } = answer.moves[0];
    const [row = 0, column = 0] = move.split(":").map(Number);
    await click(page, `#board [data-move="${move}"][data-row="${4 - row}"][data-column="${column - 1}"]`);
    rows = rows.map((length, at) => (at + 1 >= row ? Math.min(length, column - 1) : length)).filter(Boolean);
  }
  await checkMarks(page, query("chomp", "0"));
  assert.equal(await text(page, "#verdict"), "Player 1 has won");
  assert.equal(await text(page, "#remark"), "The poison has been eaten.");
  assert.equal(await count(page, "#board .last .gone .skull"), 1);
  assert.equal((await moves(page)).length, plies);
});

visit("a game lost blind ends with its line and a review", "table=noughts&opponent=second&values=off", async (page) => {
  const hidden = ".win, .draw, .loss, .level, .best, .better, .mistake, .turn";
  let slip;
  for (let answer = query("noughts", "start"); !answer.finished;) {
    assert.equal(await count(page, hidden), 0);
    const worst = answer.moves.at(-1);
    if (worst.value !== answer.value) slip = { ...answer, move: worst.move };
    answer = query("noughts", await click(page, `#board [data-move="${worst.move}"]`));
  }
  const game = await moves(page);
  assert.equal(await text(page, "#verdict"), "O has won");
  assert.equal(await count(page, "#board .remarked .o"), 3);
  assert.match(await text(page, "#summary"), /You lost. X made 1 mistake; O made no mistake/);
  const better = slip.moves[0].move;
  assert.match(
    await text(page, ".mistake"),
    RegExp(`X played ${slip.move}, turning a draw into a loss. Better was ${better}`),
  );

  assert.equal(await click(page, ".mistake"), slip.position);
  await click(page, `#board .better[data-move="${better}"]`);
  while (await count(page, "#board .target")) await press(page, " ");
  assert.equal(await text(page, "#verdict"), "The game is drawn");
  await click(page, '.line[data-key="0"]');
  assert.deepEqual(await moves(page), game);
});

const ROOK = "table=chess&position=8/8/8/8/8/2k5/r7/4K3 b - - 0 1";

visit("an ending is dragged to mate as Black, and then defended", ROOK, async (page) => {
  let position = await choose(page, "#opponent", "White");
  assert.equal(await field(page, "board"), "turned");
  const [a8, h1] = [await box(page, square(0, 0)), await box(page, square(7, 7))];
  assert.ok(a8.x > h1.x && a8.y > h1.y);
  const at = (name) => square(8 - name[1], name.charCodeAt(0) - "a".charCodeAt(0));
  const { plies_to_end: plies } = query("chess", position);
  for (let ply = 0; ply < plies; ply += 2) {
    const [{ move }] = query("chess", position).moves;
    position = await drag(page, at(move.slice(0, 2)), at(move.slice(2)));
  }
  assert.deepEqual([await text(page, "#verdict"), await text(page, "#remark")], ["Black has won", "Checkmate."]);
  assert.equal(await count(page, '#board .remarked[data-letter="K"]'), 1);

  await click(page, "#swap");
  assert.match(await text(page, "#verdict"), RegExp(`White \\(you\\) to move\\s+loses in ${plies - 1} plies`));
  assert.equal(await field(page, "board"), null);
});

for (const [table, names] of [
  ["kalah", ["Player 1", "Player 2"]],
  ["dots", ["A", "B"]],
]) {
  visit(`a whole game of ${table} has its margins and kept turns`, `table=${table}&opponent=second`, async (page) => {
    let [answer, kept] = [query(table, "start"), 0];
    while (!answer.finished) {
      await checkMarks(page, answer);
      const [before, chosen] = [await moves(page), answer.moves.find((move) => move.keeps_turn) ?? answer.moves[0]];
      const button = `#board [data-move="${chosen.move}"]`;
      const signs = (await text(page, button)) + (await style(page, `${button} .mark`, "content", "::after"));
      assert.equal(signs.includes("↻"), chosen.keeps_turn === true);
      answer = query(table, await click(page, button));
      if (answer.finished) break;
      assert.equal((await moves(page)).length === before.length + 1, chosen.keeps_turn === true);
      const turn = `${names[0]} (you) to move${chosen.keeps_turn ? " again" : ""}`;
      assert.equal(await text(page, "#verdict strong"), turn);
      kept += Number(chosen.keeps_turn === true);
    }
    assert.ok(kept > 0);
    // The result must be what anyone would count on the board.
    const counted = (seat) =>
      table === "dots"
        ? count(page, `#board [data-letter="${names[seat]}"]`)
        : page.$$eval(`.store[data-side="player ${seat + 1}"] b`, (pits) =>
            pits.reduce((sum, pit) => sum + Number(pit.textContent), 0),
          );
    const lead = (await counted(0)) - (await counted(1));
    const result = lead ? `${names[Number(lead < 0)]} has won by ${Math.abs(lead)}` : "The game is drawn";
    assert.equal(await text(page, "#verdict"), result);
  });
}
