// Thousands of actions in any order, with answers that come late, fail or never come.

import assert from "node:assert/strict";
import { test } from "node:test";
import { writeAddress } from "../explorer/state/address.js";
import { beginsWith, isOver, lineOf, whoMoves } from "../explorer/state/game.js";
import { isPaused } from "../explorer/state/state.js";
import { after, click, key, paste, serve, Session } from "./session.js";

const [SEEDS, ACTIONS] = [40, 2000];

function generator(seed) {
  const below = (limit) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
  return { below, pick: (list) => list[below(list.length)] };
}

function randomAction(session, { below, pick }, seen) {
  const { wait } = session.state;
  if (wait && below(10) < 6) {
    const fault = { type: "fault", id: wait.id, fault: { text: "no network", isPassing: below(4) > 0 } };
    return below(5) > 0 ? session.response(below(2) > 0) : pick([fault, fault, { type: "late", id: wait.id }]);
  }
  const move = below(5);
  const often = [
    ...[click(move), click(move), key(move), { type: "touch", cell: [0, move] }],
    ...[
      { type: "move", move: String(move), by: "name" },
      { type: "best", by: pick(["key", "pointer"]) },
    ],
    ...[{ type: "undo" }, { type: pick(["redo", "first", "last", "resume"]) }],
    { type: pick(["step", "mistake"]), line: below(3), ply: below(8) },
  ];
  const rare = [
    paste(pick(["w9", "b9", "b20", "w5", "", "nonsense", pick(seen.addresses)])),
    { type: "link", address: pick(seen.addresses) + pick(["", "", ",9"]) },
    { type: "opponent", opponent: pick(["", "first", "second", "second"]) },
    { type: "opponent", opponent: pick(["first", "second"]) },
    { type: "values", values: below(2) > 0 },
    { type: "level", level: pick(["easy", "perfect"]) },
    { type: "table", table: pick(["pile", "ending"]) },
    { type: pick(["new game", "restart", "swap sides", "previous game", "retry", "turn", "review"]) },
    { type: pick(["promote line", "delete line", "restore line", "set up", "done", "done", "cancel", "cancel"]) },
    pick([
      { type: "paint", cell: [0, below(20)] },
      { type: "to move", side: pick(["white", "black"]) },
    ]),
    pick(seen.answers) ?? { type: "cancel" },
  ];
  return pick(below(4) > 0 ? often : rare);
}

/** Checks one change of state against the toy game's own rules, and counts what came up. */
function check(before, session, action, tally) {
  const { game, view, kept, wait, setup } = session.state;
  const { moves } = lineOf(game);
  const purpose = action.type === "answer" && action.id === before.state.wait?.id ? before.state.wait.purpose : {};
  const isAnother = ["link", "return", "begin"].includes(purpose.kind) && game !== before.state.game;
  const old = before.state.game;

  assert.equal(view.position, moves.slice(0, game.ply).reduce(after, game.from || "w12"), "the board is the game's");
  if (!wait) assert.deepEqual(lineOf(game).history, serve(game.table, { from: game.from, moves }).history);

  if (!isAnother && game.ply > old.ply && ["move", "reply"].includes(purpose.kind)) {
    assert.equal(before.position[0] === before.colour, purpose.kind === "reply", "each side makes only its own moves");
    tally[purpose.kind] += 1;
  } else if (!isAnother && purpose.kind !== "step") {
    assert.deepEqual([game.lines, game.ply], [old.lines, old.ply], "nothing else moves");
  }
  if (!wait && !setup && whoMoves(game) === "table") assert.ok(isPaused(session.state), "the table does not forget");
  const mayChangeColour = action.type === "opponent" || game.table !== old.table || purpose.isTurning;
  if (!mayChangeColour && !["link", "return"].includes(purpose.kind)) assert.equal(session.colour, before.colour);

  const holders = [game, ...(isAnother ? kept : [])].filter(
    ({ table, from }) => table === old.table && from === old.from,
  );
  // A line that a link brought, and that was never looked up, may yet prove illegal.
  const lost = old.lines.filter(
    (line) =>
      line.history.length > 0 && !holders.some(({ lines }) => lines.some((each) => beginsWith(each.moves, line.moves))),
  );
  assert.ok(!lost.includes(old.lines[0]), "the main line is never lost");
  const edited = purpose.kind === "step" ? purpose.game.lines : old.lines;
  assert.ok(lost.length <= Math.max(0, old.lines.length - edited.length), "a variation goes only when it is deleted");
  const isPractice = purpose.kind === "move" && old.opponent && !isOver(old.lines[0]);
  if (!isAnother && !isPractice && edited[0] === old.lines[0] && old.lines[0].history.length > 0) {
    assert.ok(beginsWith(game.lines[0].moves, old.lines[0].moves), "the main line stays the main line");
  }
  tally.variation += Number(!isAnother && game.lines.length > old.lines.length);
  tally.replaced += Number(isAnother);
  tally.failed += Number(action.type === "fault");
}

test("no run of clicks, pastes, undos, settings and failures moves for the table or loses the main line", () => {
  const tally = { move: 0, reply: 0, variation: 0, replaced: 0, failed: 0 };
  for (let seed = 1; seed <= SEEDS; seed += 1) {
    const random = generator(seed);
    const session = new Session("#table=ending&opponent=second");
    const seen = { addresses: ["#table=pile&moves=1"], answers: [] };
    for (let count = 0; count < ACTIONS; count += 1) {
      const action = randomAction(session, random, seen);
      const before = { state: session.state, colour: session.colour, position: session.position };
      try {
        check(before, session.send(action), action, tally);
      } catch (error) {
        throw new Error(`seed ${seed}, action ${count}: ${JSON.stringify(action).slice(0, 200)}`, { cause: error });
      }
      if (action.type === "answer") seen.answers.push(action);
      if (count % 20 === 0) seen.addresses.push(writeAddress(session.state.game, true));
    }
    const reopened = new Session(writeAddress({ ...session.settle().state.game, opponent: "" }, true));
    assert.deepEqual([reopened.lines, reopened.position], [session.lines, session.position]);
  }
  for (const [kind, count] of Object.entries(tally)) assert.ok(count > 500, `only ${count} of: ${kind}`);
});
