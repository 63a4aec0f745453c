// The page's state with no browser, in front of a stand-in server for a toy game. Requests are answered only when a
// test says so.

import { lineOf } from "../explorer/state/game.js";
import { initial } from "../explorer/state/state.js";
import { update } from "../explorer/state/update.js";

// A position such as `w7` is the side to move and a pile. A move takes 1 or 2, or takes 3 but not the last and keeps the turn, or, at a
// pile of 5, takes 0, which lets positions repeat. Whoever is to move at an empty pile has lost.
const TABLES = [
  { name: "ending", game: "race:ending" },
  { name: "pile", game: "race:12" },
];
const NAMES = { w: "white", b: "black" };
const pile = (position) => Number(position.slice(1));
const legal = (position) =>
  ["0", "1", "2", "3"].filter((move) =>
    move === "0" ? pile(position) === 5 : move <= pile(position) - (move === "3"),
  );

export function after(position, move) {
  return (move === "3" ? position[0] : { w: "b", b: "w" }[position[0]]) + (pile(position) - move);
}

const worth = (position, move) => (move !== "0" && wins(after(position, move)) === (move === "3") ? "win" : "loss");
const solved = new Map();
function wins(position) {
  if (!solved.has(position))
    solved.set(
      position,
      legal(position).some((move) => worth(position, move) === "win"),
    );
  return solved.get(position);
}

function options(position) {
  const all = legal(position).map((move) => ({
    move,
    value: worth(position, move),
    plies_to_end: null,
    route: { from: null, to: [0, Number(move)] },
  }));
  return all.sort((a, b) => b.value.localeCompare(a.value) || b.move - a.move);
}

/** The view, or the reason for a refusal. */
export function serve(table, question, coin) {
  const opening = table === "pile" ? "w12" : `${question.winner?.[0] ?? (coin ? "w" : "b")}14`;
  const { arranged } = question;
  const root = arranged ? arranged.to_move[0] + arranged.rows[0].replaceAll(".", "").length : question.from || opening;
  if (!/^[wb]\d{1,2}$/.test(root)) return `${root} is no position`;
  const [positions, moves] = [[root], []];
  for (const move of question.moves) {
    if (!legal(positions.at(-1)).includes(move)) break;
    positions.push(after(positions.at(-1), move));
    moves.push(move);
  }
  const verdict = (value) => ({ value, plies_to_end: null });
  const history = positions.map((position, ply) => {
    const before = positions[ply - 1];
    const isMistake = before && wins(before) && worth(before, moves[ply - 1]) === "loss";
    return {
      ...verdict(wins(position) ? "win" : "loss"),
      seat: Number(position[0] !== root[0]),
      finished: pile(position) === 0,
      occurrence: positions.slice(0, ply + 1).filter((other) => other === position).length,
      mistake: isMistake ? { before: verdict("win"), after: verdict("loss"), best: [options(before)[0].move] } : null,
    };
  });
  const ply = Math.min(question.ply ?? Infinity, moves.length);
  const position = positions[ply];
  return {
    game: TABLES.find(({ name }) => name === table).game,
    pieces: "o",
    sides: [NAMES[root[0]], NAMES[after(root, "1")[0]]],
    from: table === "pile" && root === opening ? "" : root,
    moves,
    refused: moves.length < question.moves.length ? `${question.moves[moves.length]} is not a legal move` : null,
    ply,
    history: history.slice(question.known ?? 0),
    position,
    options: options(position),
    best: options(position)[0]?.move ?? null,
    // Short of perfect play, the stand-in makes its worst move.
    reply: options(position).at(question.skill === undefined ? 0 : -1)?.move ?? null,
    board: { style: "letters", rows: ["o".repeat(pile(position)).padEnd(99, ".")], corner: [0, 0], size: [1, 99] },
  };
}

export class Session {
  constructor(address) {
    this.state = initial(TABLES);
    this.do({ type: "link", address });
  }

  /** Sends actions with no answer in between. */
  send(...actions) {
    for (const action of actions)
      this.state = update(this.state, typeof action === "string" ? { type: action } : action);
    return this;
  }

  /** What the server would say to the request under way. */
  response(coin = true) {
    const { id, table, question } = this.state.wait;
    const view = serve(table, question, coin);
    return typeof view === "string"
      ? { type: "fault", id, fault: { text: view, isPassing: false } }
      : { type: "answer", id, view };
  }

  answer() {
    return this.send(this.response());
  }

  fail() {
    return this.send({ type: "fault", id: this.state.wait.id, fault: { text: "no network", isPassing: true } });
  }

  /** Sends each action, and answers every request that follows from it. */
  do(...actions) {
    for (const action of actions) this.send(action).settle();
    return this;
  }

  settle() {
    while (this.state.wait) this.answer();
    return this;
  }

  get moves() {
    return lineOf(this.state.game).moves.join("");
  }

  get lines() {
    return this.state.game.lines.map(({ moves }) => moves.join(""));
  }

  get position() {
    return this.state.view.position;
  }

  /** The table's colour, from the game's first position and not from the page's own reckoning. */
  get colour() {
    const { from, opponent } = this.state.game;
    const first = from || "w12";
    return { "": "", first: first[0], second: after(first, "1")[0] }[opponent];
  }
}

export const click = (move) => ({ type: "move", move: String(move), by: "pointer" });
export const key = (move) => ({ type: "move", move: String(move), by: "key" });
export const paste = (text) => ({ type: "paste", text });
