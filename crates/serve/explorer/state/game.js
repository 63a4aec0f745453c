// A game as the page keeps it: its main line, its variations, and who plays which side.

/** @import { Moment } from "../api.js" */

/** @typedef {"" | "first" | "second"} Opponent The seat that the table plays, if any. */

/**
 * Moves from the game's first position. `history` has a moment more than `moves`, or none until the line is visited.
 * @typedef {{ moves: string[], history: Moment[] }} Line
 */

/**
 * @typedef {object} Game
 * @property {string} table
 * @property {string} from Where the game began; empty for the start.
 * @property {Line[]} lines The main line, then the variations. None is the beginning of another.
 * @property {number} line Which of them is on view.
 * @property {number} ply How many of its moves have been made.
 * @property {Opponent} opponent
 * @property {boolean} turned Whether the board is seen from the far side.
 */

export const SEATS = /** @type {const} */ (["first", "second"]);
/** @type {Record<Opponent, Opponent>} */
export const OTHER = { "": "", first: "second", second: "first" };
/** @type {Line} */
export const NO_MOVES = { moves: [], history: [] };

/** @param {Game} game */
export function lineOf(game) {
  return game.lines[game.line] ?? NO_MOVES;
}

/**
 * How many moves two lines begin with alike.
 * @param {string[]} one
 * @param {string[]} other
 */
export function shared(one, other) {
  const fork = one.findIndex((move, ply) => move !== other[ply]);
  return fork < 0 ? one.length : fork;
}

/**
 * @param {string[]} moves
 * @param {string[]} beginning
 */
export function beginsWith(moves, beginning) {
  return shared(beginning, moves) === beginning.length;
}

/**
 * Puts a line on view. It is one of the game's already, or lengthens one, or else is a new variation.
 * @param {Game} game
 * @param {Line} line
 * @returns {Game}
 */
export function withLine(game, line) {
  const fits = (/** @type {Line} */ old) => beginsWith(old.moves, line.moves) || beginsWith(line.moves, old.moves);
  const at = game.lines[game.line] && fits(lineOf(game)) ? game.line : game.lines.findIndex(fits);
  const old = game.lines[at];
  if (!old) return { ...game, lines: [...game.lines, line], line: game.lines.length };
  const moves = old.moves.length > line.moves.length ? old.moves : line.moves;
  const history = old.history.length > line.history.length ? old.history : line.history;
  return { ...game, lines: game.lines.with(at, { moves, history }), line: at };
}

/**
 * Replaces the line on view by what the server made of it, which is shorter if a link had a bad move.
 * @param {Game} game
 * @param {Line} line
 * @returns {Game}
 */
export function withLineChecked(game, line) {
  const others = game.lines.toSpliced(game.line, 1);
  const isDistinct = others.every(({ moves }) => !beginsWith(moves, line.moves) && !beginsWith(line.moves, moves));
  if (isDistinct) return { ...game, lines: game.lines.toSpliced(game.line, 1, line) };
  return withLine({ ...game, lines: others, line: 0 }, line);
}

/**
 * Makes the line on view the main one.
 * @param {Game} game
 * @returns {Game}
 */
export function promoted(game) {
  return { ...game, lines: [lineOf(game), ...game.lines.toSpliced(game.line, 1)], line: 0 };
}

/**
 * Whether the game is over after so many moves. A third repetition or a dead draw ends it, unless a link has played on.
 * @param {Line} line
 * @param {number} ply
 */
export function isOver(line, ply = line.moves.length) {
  const moment = line.history[ply];
  return (
    moment !== undefined && (moment.finished || ((moment.dead || moment.occurrence >= 3) && ply === line.moves.length))
  );
}

/**
 * @param {Game} game
 * @param {number} ply
 * @returns {"you" | "table" | "nobody"}
 */
export function whoMoves(game, ply = game.ply) {
  const moment = lineOf(game).history[ply];
  if (!moment || isOver(lineOf(game), ply)) return "nobody";
  return SEATS[moment.seat] === game.opponent ? "table" : "you";
}

/**
 * Where undo (-1) or redo (1) leads, if anywhere. Both pass over the table's moves.
 * @param {Game} game
 * @param {-1 | 1} way
 */
export function neighbour(game, way) {
  const end = lineOf(game).moves.length;
  for (let ply = game.ply + way; ply >= 0 && ply <= end; ply += way) {
    if (ply === end || whoMoves(game, ply) !== "table") return ply;
  }
  return undefined;
}

/**
 * Whether every line of `part` is in `whole`.
 * @param {Game} whole
 * @param {Game} part
 */
export function contains(whole, part) {
  const has = (/** @type {Line} */ line) => whole.lines.some(({ moves }) => beginsWith(moves, line.moves));
  return whole.table === part.table && whole.from === part.from && part.lines.every(has);
}
