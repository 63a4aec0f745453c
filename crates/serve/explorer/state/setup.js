// Setting up a position. The page only moves letters about; the game says whether they make a position.

/** @import { Board, Cell, View } from "../api.js" */
/** @import { Game } from "./game.js" */
/** @import { SetupAction, State } from "./state.js" */
import { lineOf } from "./game.js";
import { begin } from "./opening.js";
import { isOpening } from "./state.js";

export const EMPTY = ".";

/**
 * @param {string[]} rows
 * @param {Cell | null} cell
 */
function letterAt(rows, cell) {
  return (cell && [...(rows[cell[0]] ?? "")][cell[1]]) ?? " ";
}

/**
 * @param {string[]} rows
 * @param {Cell | null} cell
 * @param {string} letter
 */
function put(rows, cell, letter) {
  if (!cell || letterAt(rows, cell) === " ") return rows;
  return rows.with(cell[0], [...(rows[cell[0]] ?? "")].with(cell[1], letter).join(""));
}

/**
 * Whether all of the board was sent.
 * @param {Board} board
 */
export function isWhole({ rows, size }) {
  return rows.length === size[0] && [...(rows[0] ?? "")].length === size[1];
}

/** @param {View} view */
export function canSetUp({ pieces, board }) {
  return pieces !== "" && board !== null && isWhole(board);
}

/**
 * @param {State} state
 * @param {Game} game
 * @param {View} view
 * @param {SetupAction} action
 * @returns {State}
 */
export function edit(state, game, view, action) {
  const { setup } = state;
  if (action.type === "set up") {
    if (setup || !view.board || !canSetUp(view) || isOpening(state)) return state;
    const toMove = view.sides[lineOf(game).history[game.ply]?.seat ?? 0] ?? "";
    const begun = { rows: view.board.rows, toMove, brush: [...view.pieces][0] ?? EMPTY };
    return { ...state, setup: begun, wait: null, ahead: [], failure: null, path: [], choices: [] };
  }
  if (!setup) return state;
  const { rows, brush } = setup;
  /** @param {Partial<typeof setup> | null} change */
  const changed = (change) => ({
    ...state,
    setup: change && { ...setup, ...change },
    failure: null,
    wait: state.wait?.spot === "setup" ? null : state.wait,
  });
  switch (action.type) {
    case "brush":
      return changed({ brush: action.letter });
    case "to move":
      return changed({ toMove: action.side });
    case "paint":
      return changed({ rows: put(rows, action.cell, letterAt(rows, action.cell) === brush ? EMPTY : brush) });
    case "carry":
      if (action.to && letterAt(rows, action.to) === " ") return state;
      return changed({ rows: put(put(rows, action.from, EMPTY), action.to, letterAt(rows, action.from)) });
    case "clear":
      return changed({ rows: rows.map((row) => row.replace(/[^ ]/gu, EMPTY)) });
    case "cancel":
      return changed(null);
    case "done":
      return begin(state, game.table, { arranged: { rows, to_move: setup.toMove } }, "setup");
  }
}
