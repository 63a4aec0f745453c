// Making moves, and stepping about among them.

/** @import { Cell } from "../api.js" */
/** @import { Game } from "./game.js" */
/** @import { Request, Spot, State } from "./state.js" */
import { beginsWith, lineOf, OTHER, promoted, shared, withLine } from "./game.js";
import { eitherWay, follow } from "./paths.js";
import { ask, isYourTurn } from "./state.js";

/** The server's limit. A longer game goes on as a new one, from its present position. */
export const MOVES_IN_A_GAME = 1000;
/** Long enough to see one's own move land before the table answers it. */
const REPLY_DELAY_MS = 350;
const RETRY_DELAY_MS = 1500;

/**
 * @param {State} state
 * @param {string} move
 * @param {"move" | "reply"} kind
 * @param {Spot} spot
 * @returns {Request | undefined}
 */
function advance({ game, view }, move, kind, spot) {
  if (!game || !view) return undefined;
  const { table, from, ply } = game;
  const line = lineOf(game);
  if (ply >= MOVES_IN_A_GAME) {
    const opponent = line.history[ply]?.seat === 1 ? OTHER[game.opponent] : game.opponent;
    const question = { from: view.position, moves: [move] };
    return { table, question, purpose: { kind: "begin", opponent, isTurning: false }, spot };
  }
  const played = [...line.moves.slice(0, ply), move];
  // A move that was made here before leads back into its line.
  const { moves } = [line, ...game.lines].find((old) => beginsWith(old.moves, played)) ?? { moves: played };
  return { table, question: { from, moves, ply: ply + 1, known: ply + 1 }, purpose: { kind }, spot };
}

/**
 * The person's move. This is the only way to one, and it is shut on the table's turn.
 * @param {State} state
 * @param {string} move
 * @param {Spot} spot
 */
export function play(state, move, spot = "page") {
  const request = isYourTurn(state) && move ? advance(state, move, "move", spot) : undefined;
  return request ? ask(state, request) : state;
}

/**
 * The table's move.
 * @param {State} state
 * @param {boolean} isRetry
 * @returns {State}
 */
export function reply(state, isRetry = false) {
  const request = state.view?.reply ? advance(state, state.view.reply, "reply", "page") : undefined;
  if (!request) return state;
  const next = ask(state, request, isRetry ? RETRY_DELAY_MS : REPLY_DELAY_MS);
  return { ...next, wait: next.wait && { ...next.wait, isLate: isRetry } };
}

/**
 * A click on a cell, or a piece dropped there.
 * @param {State} state
 * @param {Cell} cell
 * @returns {State}
 */
export function touch(state, cell) {
  if (!state.view || !isYourTurn(state)) return state;
  const { path, moves } = follow(eitherWay(state.view), state.path, cell);
  if (moves.length === 1 && moves[0]) return play({ ...state, choices: [] }, moves[0]);
  return { ...state, path, choices: moves, isMoveFresh: false };
}

/**
 * Goes to the line and the ply that `game` has on view.
 * @param {State} state
 * @param {Game} game
 * @param {{ corner?: Cell, better?: string[] }} [how]
 */
export function step(state, game, { corner, better = [] } = {}) {
  const line = game.lines[game.line];
  if (!line) return state;
  const ply = Math.min(game.ply, line.moves.length);
  const question = { from: game.from, moves: line.moves, ply, known: line.history.length, corner };
  return ask(state, { table: game.table, question, purpose: { kind: "step", game, better }, spot: "page" });
}

/**
 * Goes to the position before the mistake made on this ply, and points out what was better.
 * @param {State} state
 * @param {Game} game
 * @param {number} line
 * @param {number} ply
 */
export function showMistake(state, game, line, ply) {
  const moment = game.lines[line]?.history[ply];
  const mistake = moment?.mistake ?? moment?.slip;
  return mistake ? step(state, { ...game, line, ply: ply - 1 }, { better: mistake.best }) : state;
}

/**
 * @param {State} state
 * @param {Game} game
 */
export function promoteLine(state, game) {
  return step(state, promoted(game));
}

/**
 * Drops the variation on view, and goes to where it left the main line.
 * @param {State} state
 * @param {Game} game
 */
export function deleteLine(state, game) {
  if (game.line === 0) return state;
  const fork = shared(lineOf(game).moves, game.lines[0]?.moves ?? []);
  const rest = { ...game, lines: game.lines.toSpliced(game.line, 1), line: 0, ply: Math.min(game.ply, fork) };
  return step({ ...state, deleted: [...state.deleted, lineOf(game)] }, rest);
}

/**
 * The variation that was last deleted, of those that the game still lacks.
 * @param {State} state
 */
export function deletedLine({ game, deleted }) {
  return deleted.findLast((line) => !game?.lines.some(({ moves }) => beginsWith(moves, line.moves)));
}

/**
 * @param {State} state
 * @param {Game} game
 */
export function restoreLine(state, game) {
  const line = deletedLine(state);
  return line ? step(state, { ...withLine(game, line), ply: line.moves.length }) : state;
}
