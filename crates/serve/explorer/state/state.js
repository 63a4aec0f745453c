// The page's one state. Nothing in this folder touches the browser: `update` makes each state from the last, and a
// request to the server is only a field of it.

/** @import { Cell, Fault, Listing, Question, View } from "../api.js" */
/** @import { Game, Line, Opponent } from "./game.js" */
/** @import { Level } from "./levels.js" */
import { whoMoves } from "./game.js";
import { LEVELS } from "./levels.js";

/**
 * @typedef {object} State
 * @property {Listing[]} tables
 * @property {Game | null} game
 * @property {View | null} view The server's picture of the game's present position.
 * @property {Game[]} kept The games that others have replaced, the latest last.
 * @property {Line[]} deleted The variations that were deleted from this game, the latest last.
 * @property {boolean} isLive Whether the table makes its moves. It holds back while one looks at an earlier position.
 * @property {Wait | null} wait The one request under way.
 * @property {Action[]} ahead Keys and steps that came during a short wait.
 * @property {Failure | null} failure
 * @property {boolean} values Whether values are shown.
 * @property {Level} level How well the table plays.
 * @property {string} winner The side that a new ending is won for; empty for either.
 * @property {string | null} draft What has been typed into the position's box.
 * @property {Cell[]} path The piece that is picked up, and its hops so far.
 * @property {string[]} choices Moves that the clicks so far do not tell apart, such as promotions.
 * @property {Setup | null} setup
 * @property {string[]} better The moves that the review recommends in the present position.
 * @property {string[] | null} toReview An unfinished line whose review is shown although values are hidden.
 * @property {boolean} isMoveFresh Whether the last move has just been made.
 * @property {boolean} holdsAddress A link that went wrong stays in the address bar, to be mended.
 * @property {number} page Counts the games begun; the browser's Back button has a stop for each.
 * @property {number} requests
 */

/** @typedef {{ rows: string[], toMove: string, brush: string }} Setup A position being set up. */
/** @typedef {"page" | "position" | "move" | "setup"} Spot Where on the page a failure is told. */
/** @typedef {{ text: string, spot: Spot, retry: Request | null }} Failure */

/**
 * What to do with an answer. `game` is the game to open or to step about in.
 * @typedef {{ kind: "move" | "reply" }
 *   | { kind: "step", game: Game, better: string[] }
 *   | { kind: "link", game: Game, notice: string | null, showsValues?: boolean }
 *   | { kind: "return", game: Game }
 *   | { kind: "begin", opponent: Opponent | "same side", isTurning: boolean }} Purpose
 */

/** @typedef {{ table: string, question: Question, purpose: Purpose, spot: Spot }} Request */
/** @typedef {Request & { id: number, delay: number, isLate: boolean }} Wait */

/**
 * @typedef {{ type: "move", move: string, by: "pointer" | "key" | "name" }
 *   | { type: "touch", cell: Cell }
 *   | { type: "best", by: "pointer" | "key" }
 *   | { type: "undo" | "redo" | "first" | "last" | "resume" | "let go" }
 *   | { type: "step", line: number, ply: number }
 *   | { type: "mistake", line: number, ply: number }
 *   | { type: "pan", corner: Cell }
 *   | { type: "promote line" | "delete line" | "restore line" | "review" }
 *   | { type: "new game" | "restart" | "swap sides" | "previous game" | "turn" }
 *   | { type: "retry" }
 *   | { type: "table", table: string }
 *   | { type: "link", address: string }
 *   | { type: "paste", text: string }
 *   | { type: "draft", text: string | null }
 *   | { type: "opponent", opponent: Opponent }
 *   | { type: "values", values: boolean }
 *   | { type: "level", level: Level }
 *   | { type: "winner", winner: string }
 *   | SetupAction
 *   | { type: "answer", id: number, view: View }
 *   | { type: "fault", id: number, fault: Fault }
 *   | { type: "late", id: number }} Action
 */

/**
 * @typedef {{ type: "set up" | "clear" | "cancel" | "done" }
 *   | { type: "brush", letter: string }
 *   | { type: "to move", side: string }
 *   | { type: "paint", cell: Cell }
 *   | { type: "carry", from: Cell, to: Cell | null }} SetupAction
 */

/**
 * @param {Listing[]} tables
 * @returns {State}
 */
export function initial(tables) {
  return {
    tables,
    game: null,
    view: null,
    kept: [],
    deleted: [],
    isLive: true,
    wait: null,
    ahead: [],
    failure: null,
    values: true,
    level: "perfect",
    winner: "",
    draft: null,
    path: [],
    choices: [],
    setup: null,
    better: [],
    toReview: null,
    isMoveFresh: false,
    holdsAddress: false,
    page: 0,
    requests: 0,
  };
}

/**
 * Makes a request, in place of any that is under way.
 * @param {State} state
 * @param {Request} request
 * @param {number} delay In milliseconds.
 * @returns {State}
 */
export function ask(state, { table, question, purpose, spot }, delay = 0) {
  const id = state.requests + 1;
  const settings = { hidden: !state.values, skill: state.level === "perfect" ? undefined : LEVELS[state.level] };
  const wait = { table, question: { ...question, ...settings }, purpose, spot, id, delay, isLate: false };
  return { ...state, wait, requests: id };
}

/**
 * Whether the position on the board takes a move from the person, once any wait is over.
 * @param {State} state
 */
export function isYourTurn({ game, setup }) {
  return game !== null && !setup && whoMoves(game) === "you";
}

/**
 * Whether it is the table's turn, and it holds back until it is told to go on.
 * @param {State} state
 */
export function isPaused({ game, setup, isLive }) {
  return game !== null && !setup && !isLive && whoMoves(game) === "table";
}

/**
 * Whether the request under way will replace the game.
 * @param {State} state
 */
export function isOpening({ wait }) {
  return wait !== null && ["link", "return", "begin"].includes(wait.purpose.kind);
}
