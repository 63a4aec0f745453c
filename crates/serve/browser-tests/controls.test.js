// Keys, menus, boxes and the address.

import assert from "node:assert/strict";
import { query, visit } from "./harness.js";
import { checkMarks, choose, click, count, field, follow, moves, paste, press, settled, style, text } from "./page.js";

const connect = (played) => query("connect", played).position;

visit("keys play, undo and redo, and the address keeps it all", "table=connect&position=33", async (page) => {
  const end = connect(`331${query("connect", "331").moves[0].move}`);
  assert.equal(await press(page, "1", "Space"), end);
  assert.equal(await press(page, "ArrowLeft", "u", "u"), connect("3"));
  await page.reload();
  assert.equal(await settled(page), connect("3"));
  assert.equal(await press(page, "r", "ArrowRight", "Space"), end);
  assert.equal(await press(page, "Home"), connect("start"));
  assert.equal(await press(page, "End"), end);
});

visit("the board is played by Tab, arrows and Enter", "table=noughts", async (page) => {
  await page.focus("header a");
  assert.equal(await press(page, "Tab", "ArrowUp", "ArrowRight", "Enter"), ".../.x./...");
  assert.equal(await press(page, "ArrowRight", "Enter"), ".../.x./.o.");
});

visit("the focus stays on the board while the table replies", "", async (page) => {
  for (const table of ["connect", "chomp"]) {
    await follow(page, `table=${table}&opponent=second&values=off`);
    await page.focus("header a");
    await press(page, "Tab", "ArrowRight", "Enter", "ArrowLeft");
    assert.deepEqual([(await moves(page)).length, await count(page, "#board .target:focus")], [2, 1], table);
    assert.match(await style(page, ".target:focus", "boxShadow"), /rgb\(255, 255, 255\)/);
  }
});

visit("every tap on a column counts", "table=connect", async (page) => {
  for (const detail of [1, 2, 3]) {
    const tap = (button, detail) => button.dispatchEvent(new PointerEvent("click", { detail, pointerType: "touch" }));
    await page.$eval('#board [data-move="2"]', tap, detail);
    await settled(page);
  }
  assert.deepEqual(await moves(page), ["2", "2", "2"]);
});

visit(
  "a loss that was hastened is reviewed, under the board too",
  "table=chomp&position=4,1,1,1&values=off",
  async (page) => {
    await click(page, '#board [data-move="1:1"]');
    assert.match(await text(page, "#settled"), /played 1:1, which hastens the loss by 6 plies. Better was/);
  },
);

visit(
  "space presses the control with the focus, which leaves digits and pastes alone",
  "table=connect",
  async (page) => {
    await page.focus('#board [data-move="1"]');
    assert.equal(await press(page, "Space"), connect("1"));
    await page.focus("#undo");
    assert.equal(await press(page, "Space"), connect("start"));
    await page.focus("#values");
    assert.equal(await press(page, "Space", "5"), connect("5"));
    assert.equal(await page.isChecked("#values"), false);
    assert.equal(await paste(page, " 22\n"), connect("22"));
  },
);

visit("a double click plays one move, however fast the server is", "table=connect", async (page) => {
  for (const selector of ['#board [data-move="2"]', '#moves [data-move="2"]']) {
    const before = await moves(page);
    await page.hover(selector);
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await settled(page);
    }
    assert.deepEqual(await moves(page), [...before, "2"]);
  }
});

visit("arrows run through a menu, and only Enter chooses", "table=connect&moves=3,3", async (page) => {
  await page.focus("#opponent");
  assert.equal(await press(page, "ArrowDown", "ArrowDown"), connect("33"));
  assert.equal(await field(page, "opponent"), null);
  await press(page, "Enter");
  assert.deepEqual([await field(page, "opponent"), await moves(page)], ["second", ["3", "3"]]);
  await page.focus("#tables");
  assert.equal(await press(page, "ArrowDown", "ArrowUp", "ArrowDown", "Escape"), connect("33"));
  assert.equal(await page.inputValue("#tables"), "connect");
  assert.equal(await press(page, "ArrowDown", "Enter"), "..../..../....");
  assert.equal(await press(page, "ArrowUp", "Enter"), connect("33"));
});

visit("the table plays a side, and undo passes over its reply", "table=nim", async (page) => {
  await page.uncheck("#values");
  assert.equal(await choose(page, "#opponent", "Player 1"), "3,4,7");
  assert.equal(await count(page, ".win, .loss, .level, .best, #strategy:visible"), 0);
  assert.equal(await click(page, '#board [data-move="3:7"]'), "3,3,0");
  await click(page, "#undo");
  assert.equal(await press(page, "u"), "3,4,7");
  assert.equal(await press(page, "Home"), "3,4,13");
  assert.deepEqual([await count(page, "#board .target"), await page.innerText("#best")], [0, "Table's move"]);
  assert.equal(await click(page, "#board"), "3,4,7");
});

visit("the table keeps its colour when a position is pasted", "table=chess", async (page) => {
  for (const [table, side, name, positions] of [
    ["chess", "White", "Black", ["8/8/8/8/2K5/8/8/k6q b - - 0 1", "8/8/8/8/2K5/8/8/k6q w - - 0 1"]],
    ["checkers", "Black", "White", ["W:WK18:BK1", "B:WK18:BK1"]],
    ["noughts", "O", "X", [".../.x./.o.", ".../.x./..."]],
    ["connect", "O", "X", ["...../...../..o../..x..", "...../...../...../..x.."]],
  ]) {
    await choose(page, "#tables", table);
    await choose(page, "#opponent", side);
    for (const [replies, position] of positions.entries()) {
      await paste(page, position);
      assert.equal(await page.innerText("#opponent :checked"), side);
      assert.equal((await moves(page)).length, replies, position);
      assert.match(await page.innerText("#verdict"), RegExp(`^${name} \\(you\\)`));
    }
  }
});

visit("a variation leaves the game, and a ? leads to before it", "table=connect&position=3343215", async (page) => {
  await press(page, "u", "u", "u", "5");
  assert.deepEqual(await page.locator("#lines .line").allInnerTexts(), ["Main line: 3 3 4 3 2 1 5", "From ply 5: 5"]);
  await page.reload();
  await settled(page);
  assert.equal(await click(page, ".line >> nth=0"), connect("3343"));
  assert.equal(await press(page, "End"), connect("3343215"));
  const ply = await page.getAttribute(".step.turn", "data-key");
  const before = query("connect", "3343215".slice(0, ply - 1));
  assert.equal(await click(page, ".step.turn"), before.position);
  assert.match(await page.innerText("#remark"), RegExp(`Better than . is ${before.moves[0].move}`));
  await click(page, "#restart");
  await page.goBack();
  await page.waitForSelector("#lines .line");
});

visit("typed text stays until it is taken, and Go alone changes nothing", "table=connect&moves=3", async (page) => {
  assert.equal(await click(page, "#position-form button"), connect("3"));
  await page.fill("#position", "");
  await press(page, "Enter");
  assert.deepEqual(await moves(page), ["3"]);
  await page.fill("#position", "11111");
  await page.uncheck("#values");
  await choose(page, "#opponent", "O");
  await page.check("#values");
  await click(page, "#position-form button");
  assert.equal(await page.inputValue("#position"), "11111");
  assert.match(await page.innerText("#refusal"), /full/);
  await page.fill("#position", "2324");
  await press(page, "Enter");
  await checkMarks(page, query("connect", "2324"));
  assert.equal(await count(page, ".problem:visible"), 0);
});

visit("links and pastes work, or say why not", "table=connect&moves=3,3,4,3.", async (page) => {
  assert.equal(await settled(page), connect("334"));
  assert.match(await page.innerText("#problem"), /Move 4.*"3\." is not a legal move/);
  assert.equal(await field(page, "moves"), "3,3,4,3.");
  assert.equal(await follow(page, "table=connect&position=2249"), connect("224"));
  assert.match(await page.innerText("#problem"), /out of range/);
  assert.equal(await follow(page, "table=connect:5x4&position=3343&ply=2"), connect("33"));
  assert.equal(await page.inputValue("#tables"), "connect");
  const address = await page.evaluate(() => location.href);
  await choose(page, "#tables", "nim");
  assert.equal(await paste(page, address), connect("33"));
  assert.equal(await page.evaluate(() => navigation.entries().at(-2).url.split("#")[1]), "table=nim");
  await paste(page, "0023");
  assert.match(await page.innerText("#refusal"), /^(?!.*--).*add 1 to each/);
});

visit("markup in a link or a paste stays text", "table=connect", async (page) => {
  const markup = "<u>3</u>";
  for (const address of [`table=${markup}`, `table=connect&moves=${markup}`]) {
    await follow(page, address);
    assert.ok((await page.innerText("#problem")).includes(markup), address);
  }
  await choose(page, "#tables", "nim");
  await paste(page, markup);
  assert.ok((await page.innerText("#refusal")).includes(markup));
  assert.equal(await count(page, "u"), 0);
});

visit("a heap game states its rules, what is left and its strategy", "table=takeaway", async (page) => {
  assert.match(await page.innerText("#rules"), /1, 2 or 3 counters.*last counter wins/);
  assert.equal(await page.innerText("#strategy"), "Take 1 to leave 20, then make each round add up to 4.");
  await page.click("#why summary");
  assert.doesNotMatch(await page.innerText("#explanation"), /^$|window/);
  await press(page, "3");
  assert.deepEqual([await page.innerText("#remark"), await count(page, "#board .gone")], ["18 counters left.", 3]);
});

visit("misère and cylinder are plain to see", "table=tube&position=33441", async (page) => {
  assert.match(await page.innerText("#variants"), /Misère: a line loses\s+Cylinder/);
  assert.deepEqual(
    [await page.innerText("#verdict"), await page.innerText("#remark")],
    ["O has won", "X has made 3 in a line."],
  );
  // The line runs over the edge, so its discs in both outer columns are shown twice.
  assert.deepEqual([await count(page, ".remarked:not(.echo)"), await count(page, ".remarked.echo")], [3, 2]);
  await click(page, "#restart");
  await page.tap(".cell.echo >> nth=0");
  await settled(page);
  assert.deepEqual(await moves(page), ["1"]);
});

visit("the menu names Connect Four, and the list of keys has those that work", "table=connect", async (page) => {
  const keys = () => Promise.all(["#digit-keys", "#turn-key"].map((key) => page.isVisible(`${key} dt`)));
  assert.deepEqual([await text(page, "#tables :checked"), await keys()], ["Connect Four (connect)", [true, false]]);
  await choose(page, "#tables", "chess");
  assert.deepEqual(await keys(), [false, true]);
});

visit("a list of Chomp's moves, and heaps with spaces, can be pasted", "table=chomp", async (page) => {
  await click(page, '#moves [data-move="2:4"]');
  const position = await click(page, '#moves [data-move="1:5"]');
  await click(page, "#restart");
  assert.equal(await paste(page, "2:4 1:5"), position);
  await choose(page, "#tables", "nim");
  assert.equal(await paste(page, "1 2 3"), "1,2,3");
});

visit("a copy of a Kalah position keeps its sides", "table=kalah", async (page) => {
  const seen = async () => [await text(page, "#verdict"), await text(page, "#board")];
  await click(page, "#board .target:not(.again) >> nth=0");
  const [copy, before] = [await page.inputValue("#position"), await seen()];
  assert.match(before[0], /^Player 2 to move/);
  await click(page, "#restart");
  await paste(page, copy);
  assert.deepEqual([await moves(page), await seen()], [[], before]);
  assert.deepEqual(query("kalah", copy), query("kalah", copy.split(" ")[0]));
});

visit("the strip has the colours of the pieces, whoever began", "table=connect&moves=1,3", async (page) => {
  assert.equal(
    await style(page, ".level.for-loss", "backgroundColor"),
    await style(page, ".disc.o", "backgroundColor"),
  );
  await choose(page, "#tables", "dots");
  const winner = () => page.$eval(".step[aria-current] .level", ({ dataset }) => dataset.colour);
  await press(page, "Space");
  const [position, colour] = [await page.inputValue("#position"), await winner()];
  await click(page, "#restart");
  await paste(page, position);
  assert.deepEqual([await text(page, "#verdict strong"), await winner()], ["B to move", colour]);
});
