import assert from "node:assert/strict";
import { test } from "node:test";
import { readAddress, writeAddress } from "../explorer/state/address.js";
import { whoMoves } from "../explorer/state/game.js";
import { follow } from "../explorer/state/paths.js";
import { reviewed } from "../explorer/state/review.js";
import { isPaused } from "../explorer/state/state.js";
import { click, key, paste, Session } from "./session.js";

test("the table keeps its colour through a paste, a new game and a set-up", () => {
  const session = new Session("#table=ending&position=b9&opponent=second");
  assert.equal(session.colour, "w");
  for (const actions of [
    [paste("w8")],
    [paste("b7")],
    [{ type: "winner", winner: "white" }, "new game"],
    [{ type: "winner", winner: "black" }, "new game"],
    ["set up", { type: "to move", side: "white" }, "done"],
    ["restart"],
  ]) {
    assert.equal(session.do(...actions).colour, "w");
    assert.notEqual(whoMoves(session.state.game), "table");
  }
  const { from } = session.state.game;
  assert.deepEqual([session.do("swap sides").colour, session.state.game.from], ["b", from]);
});

test("the table replies at the level that was last chosen, which the address keeps", () => {
  const [perfect, easy] = ["perfect", "easy"].map((level) => ({ type: "level", level }));
  const tableFirst = { type: "opponent", opponent: "first" };
  const best = new Session("#table=pile").do(tableFirst).moves;
  const session = new Session("#table=pile").do(easy, tableFirst);
  assert.notEqual(session.moves, best);
  const address = writeAddress(
    { ...session.state.game, lines: [], ply: 0, turned: false },
    true,
    "",
    session.state.level,
  );
  assert.equal(address, "#table=pile&opponent=first&level=easy");
  assert.equal(new Session(address).moves, session.moves);
  assert.equal(new Session(address.replace("easy", "constructor")).moves, best);
  // A view that was on its way is asked for again.
  assert.equal(new Session("#table=pile&level=easy").send("restart", perfect).settle().do(tableFirst).moves, best);
});

test("looking back at the table's turn, one cannot move for it, and it goes on when told", () => {
  const session = new Session("#table=pile&opponent=first");
  const played = session.moves;
  session.do("first");
  assert.ok(isPaused(session.state));
  session.do(click(1), key(2), { type: "touch", cell: [0, 1] }, { type: "move", move: "1", by: "name" });
  assert.deepEqual([session.position, session.lines], ["w12", [played]]);
  session.do("resume");
  assert.deepEqual([whoMoves(session.state.game), session.lines], ["you", [played]]);
});

test("a reply that is lost is tried again, and no click is taken meanwhile", () => {
  const session = new Session("#table=pile&opponent=second").send(click(1)).answer();
  session.fail().send(click(1)).fail().send(key(2));
  assert.deepEqual([session.moves, session.state.failure.text], ["1", "no network"]);
  session.settle();
  assert.equal(session.moves, new Session("#table=pile&opponent=second").do(click(1)).moves);
  assert.equal(session.state.failure, null);
});

test("clicks during a wait are dropped, and keys are typed ahead only with no table and a prompt server", () => {
  assert.equal(new Session("#table=pile").send(click(1), click(1)).settle().moves, "1");
  assert.equal(new Session("#table=pile").send(key(1), key(2), "undo", key(1)).settle().lines.join(), "12,11");
  const once = new Session("#table=pile&opponent=second").do(click(1)).moves;
  assert.equal(
    new Session("#table=pile&opponent=second").send(key(1), key(1)).answer().send(click(1)).settle().moves,
    once,
  );
  const slow = new Session("#table=pile").send(key(1), key(1));
  assert.equal(slow.send({ type: "late", id: slow.state.wait.id }, key(2)).settle().moves, "1");
});

test("a kept turn stays with its player, and undo passes over all of the table's moves", () => {
  const session = new Session("#table=ending&position=w11&opponent=second").do(click(3));
  assert.deepEqual([session.position, whoMoves(session.state.game)], ["w8", "you"]);
  session.do(click(1));
  assert.match(session.moves, /^313+[12]$/);
  assert.equal(session.do("undo").position, "w8");
  assert.equal(session.do("undo", "redo", "redo").state.game.ply, session.moves.length);
});

test("another move makes a variation, and the game under review stays", () => {
  const session = new Session("#table=pile&moves=1,1,2,2").do("undo", "undo", click(1), click(1));
  assert.deepEqual(session.lines, ["1122", "1111"]);
  assert.equal(session.do("first", click(1), click(1), click(2), "last").moves, "1122");
  session.do("first", { type: "opponent", opponent: "first" }, { type: "opponent", opponent: "" });
  assert.deepEqual([session.lines.length, session.lines[0]], [3, "1122"]);
  assert.deepEqual(session.do("delete line", { type: "step", line: 1, ply: 3 }, "promote line").lines, [
    "1111",
    "1122",
  ]);
  assert.deepEqual(session.do("delete line").lines, ["1111", "1122"]);
});

test("against the table the game that is played is the main line, until one has ended", () => {
  const session = new Session("#table=ending&position=w40&opponent=second").do(click(1));
  const stub = session.moves;
  session.do("undo", click(2));
  assert.deepEqual(session.lines, [session.moves, stub]);
  while (whoMoves(session.state.game) === "you") session.do(click(1));
  const ended = session.moves;
  assert.equal(session.do("first", click(3)).lines[0], ended);
});

test("deleted variations come back, the latest first", () => {
  const session = new Session("#table=pile&moves=2,2&lines=0.1,1;1.2;0.2,2");
  session.do("delete line", { type: "step", line: 1, ply: 2 }, "delete line");
  assert.deepEqual(session.lines, ["11"]);
  assert.deepEqual(session.do("restore line", "restore line", "restore line").lines, ["11", "12", "22"]);
});

test("a reload keeps the review while a better move is tried, and the side that new games are won for", () => {
  const session = new Session("#table=ending&position=w4&moves=1&lines=0.2,2;0.1&values=off&winner=black");
  assert.deepEqual([session.position, reviewed(session.state)], ["b3", 0]);
  assert.match(writeAddress(session.state.game, false, session.state.winner), /moves=1&.*winner=black/);
});

test("a link whose search runs out of time leaves a board to play on", () => {
  const session = new Session("#table=pile");
  session.state = { ...session.state, game: null, view: null };
  session.send({ type: "link", address: "#table=pile&moves=1" });
  const fault = { text: "too long", kind: "time_limit", isPassing: true };
  session.send({ type: "fault", id: session.state.wait.id, fault }).settle();
  assert.deepEqual([session.position, session.state.failure.text], ["w12", "too long"]);
});

test("a move clears refused text, and Escape leaves a set-up", () => {
  const session = new Session("#table=pile").do({ type: "draft", text: "x" }, paste("x"), click(1));
  assert.deepEqual([session.state.draft, session.do("set up", "let go").state.setup], [null, null]);
});

test("typed text outlasts settings and replies, until it is taken or refused", () => {
  const session = new Session("#table=pile").do({ type: "draft", text: "w" });
  session.do({ type: "values", values: false }, { type: "opponent", opponent: "first" }, paste("w"));
  assert.deepEqual([session.state.draft, session.state.failure.spot], ["w", "position"]);
  assert.equal(session.do({ type: "draft", text: " b4" }, paste(" b4")).state.draft, null);
  assert.equal(session.position, "b4");
});

test("a game outlasts another table, an idle Go, and the game that replaces it", () => {
  const session = new Session("#table=pile&moves=1,2&ply=1");
  session.do({ type: "table", table: "ending" }, click(1), { type: "table", table: "pile" });
  session.do(paste(""), paste(" "), paste("b11"));
  assert.deepEqual([session.moves, session.position], ["12", "b11"]);
  assert.equal(session.do("new game", click(2), paste("b3"), "previous game").moves, "2");
  assert.equal(session.do("previous game").moves, "12");
  assert.equal(session.do("previous game").position, "b3");
});

test("a link with a bad move gives the game up to it, says why, and stays in the address bar", () => {
  const { state, moves } = new Session("#table=pile&moves=1,1,2,1.,2&opponent=second");
  assert.deepEqual([moves, state.failure.text, state.holdsAddress], ["112", "1. is not a legal move", true]);
  for (const [address, cause] of [
    ["#table=pile&position=x", /no position/],
    ["#table=none&moves=1", /No table here is called none. There are: ending, pile/],
  ]) {
    const session = new Session(address);
    assert.match(session.state.failure.text, cause);
    assert.deepEqual([session.moves, session.state.holdsAddress], ["", true]);
    assert.equal(session.do(click(1)).state.holdsAddress, false);
  }
});

test("a failed request leaves the game as it was", () => {
  const session = new Session("#table=pile&moves=1,2");
  const { game } = session.state;
  for (const action of [{ type: "table", table: "ending" }, "undo", click(1), "new game", paste("b3")]) {
    assert.equal(session.send(action).fail().state.game, game);
    assert.equal(session.state.wait, null);
  }
  session.send({ type: "link", address: "#table=pile&moves=2" }).fail();
  assert.equal(session.do("retry").moves, "2");
});

test("a link may name the game or the folder, and may be pasted", () => {
  assert.equal(new Session("#table=race:12").state.game.table, "pile");
  assert.equal(new Session("#table=pile.hs").state.game.table, "pile");
  assert.equal(new Session("#").do(paste("http://localhost:8080/#table=pile&moves=1,2")).moves, "12");
});

test("released addresses keep their meaning, and variations are added to them", () => {
  const released = "#table=ending&position=b9&moves=1,2,1&ply=1&opponent=second&values=off";
  const session = new Session(released);
  assert.deepEqual([session.position, session.colour, isPaused(session.state)], ["w8", "w", true]);
  assert.equal(writeAddress(session.state.game, session.state.values), released);
  const address = writeAddress(session.do("undo", click(2)).state.game, true);
  assert.match(address, /moves=2,.*&lines=0\.2,.*;0\.1,2,1/);
  assert.deepEqual(new Session(address).lines, session.lines);
  const odd = { table: "a&b", from: "1,2 #", lines: [{ moves: ["1.;,"] }, { moves: ["2:3"] }], line: 1, ply: 1 };
  const { table, from, lines } = readAddress(writeAddress(odd, true));
  assert.deepEqual([table, from, lines], ["a&b", "1,2 #", [["1.;,"], ["2:3"]]]);
});

test("with values hidden the review comes when the game ends, and stays while a better move is tried", () => {
  const session = new Session("#table=ending&position=w4&values=off").do(click(2));
  assert.equal(reviewed(session.state), undefined);
  assert.equal(reviewed(session.do("review").state), 0);
  assert.equal(reviewed(session.do(click(1)).state), undefined);
  assert.equal(reviewed(session.do(click(1)).state), 0);
  session.do({ type: "mistake", line: 0, ply: 2 });
  assert.deepEqual([session.position, session.state.better], ["b2", ["2"]]);
  assert.deepEqual([reviewed(session.do("first", click(1)).state), session.state.game.line], [0, 1]);
});

test("a link shows hidden values only once its own game is on the board", () => {
  const session = new Session("#table=pile&moves=1&values=off");
  for (const address of ["#table=none", "#table=pile&position=x"]) {
    assert.deepEqual([session.do(paste(address)).moves, session.state.values], ["1", false]);
  }
  assert.equal(session.send(paste("#table=pile&moves=2")).state.values, false);
  assert.equal(session.fail().state.values, false);
  assert.deepEqual([session.do("retry").moves, session.state.values], ["2", true]);
});

test("hiding values takes away the better move, and a view that was centred on the best", () => {
  const hide = { type: "values", values: false };
  const session = new Session("#table=ending&position=w4&moves=2,1").do({ type: "mistake", line: 0, ply: 2 });
  assert.deepEqual(session.state.better, ["2"]);
  assert.deepEqual([session.send(hide).state.better, session.state.wait], [[], null]);
  session.do({ type: "values", values: true });
  session.state.view.board.size = [1, 200];
  assert.equal(session.send(hide).state.wait.question.hidden, true);
  assert.deepEqual([session.settle().position, session.moves], ["b2", "21"]);
});

test("the address of another site is refused, and the game stays", () => {
  const session = new Session("#table=pile&moves=1,2");
  for (const address of ["https://example.org/game", "https://example.org/game#12"]) {
    assert.match(session.do(paste(address)).state.failure.text, /holds no game/);
    assert.equal(session.moves, "12");
  }
  assert.equal(session.do(paste("http://localhost:8080/#values=off&table=pile&moves=2")).moves, "2");
});

test("a third repetition ends the game, unless a link has played on", () => {
  const session = new Session("#table=ending&position=w5").do(click(0), click(0), click(0), click(0), click(1));
  assert.deepEqual([session.moves, whoMoves(session.state.game)], ["0000", "nobody"]);
  assert.equal(session.do(paste("w5")).moves, "");
  assert.equal(new Session("#table=ending&position=w5&moves=0,0,0,0,1").position, "b4");
});

test("past the server's limit a game goes on from where it is, with the sides as they were", () => {
  const moves = [...Array(999).fill(0), 1].join();
  const session = new Session(`#table=ending&position=w5&moves=${moves}&opponent=first`);
  assert.deepEqual([session.state.game.from, session.colour, session.state.kept.length], ["w4", "w", 1]);
});

test("a jump goes hop by hop or straight to its end, and may end where it began", () => {
  const option = (move, ...cells) => {
    const [from, ...via] = cells.map((cell) => [0, cell]);
    return { move, route: { from, to: via.pop(), via } };
  };
  const options = [option("a", 1, 2, 4), option("b", 1, 3, 4), option("c", 1, 3, 5), option("d", 6, 7, 8, 6)];
  const clicks = (...cells) => cells.reduce(({ path }, cell) => follow(options, path, [0, cell]), { path: [] });
  assert.deepEqual(clicks(1, 3).moves, []);
  assert.deepEqual(clicks(1, 3, 4).moves, ["b"]);
  assert.deepEqual(clicks(1, 5).moves, ["c"]);
  assert.deepEqual(clicks(1, 4).moves, ["a", "b"]);
  assert.deepEqual(clicks(1, 6, 7, 8, 6).moves, ["d"]);
  for (const cells of [[1, 1], [1, 3, 3], [1, 9], [9]]) assert.deepEqual(clicks(...cells), { path: [], moves: [] });
});
