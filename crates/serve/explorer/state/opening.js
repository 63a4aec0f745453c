// Beginning a game, going back to one, and choosing the table's side.

/** @import { Listing, Question, View } from "../api.js" */
/** @import { Game, Opponent } from "./game.js" */
/** @import { Purpose, Spot, State } from "./state.js" */
import { holdsGame, readAddress } from "./address.js";
import { contains, isOver, lineOf, OTHER, SEATS, withLine } from "./game.js";
import { ask, isOpening } from "./state.js";

const FOREIGN_ADDRESS = "That address holds no game of this page. Paste the position itself.";

/**
 * Asks for another game. Keys that were pressed for the old one are forgotten.
 * @param {State} state
 * @param {string} table
 * @param {Question} question
 * @param {Purpose} purpose
 * @param {Spot} spot
 */
function open(state, table, question, purpose, spot = "page") {
  return ask({ ...state, ahead: [] }, { table, question, purpose, spot });
}

/**
 * A new game on this table, in which the table keeps its colour.
 * @param {State} state
 * @param {string} table
 * @param {Partial<Question>} question
 * @param {Spot} [spot]
 */
export function begin(state, table, question, spot) {
  /** @type {Purpose} */
  const purpose = { kind: "begin", opponent: "same side", isTurning: false };
  return open(state, table, { from: "", moves: [], ...question }, purpose, spot);
}

/**
 * @param {State} state
 * @param {Game} game
 */
export function newGame(state, game) {
  return begin(state, game.table, { winner: state.winner });
}

/**
 * The same position again, perhaps from the other side.
 * @param {State} state
 * @param {Game} game
 * @param {boolean} isSwapping
 */
export function restart(state, game, isSwapping) {
  const opponent = isSwapping ? OTHER[game.opponent] : "same side";
  return open(state, game.table, { from: game.from, moves: [] }, { kind: "begin", opponent, isTurning: isSwapping });
}

/**
 * @param {State} state
 * @param {string} pasted A position, a game as its moves, or an address.
 * @returns {State}
 */
export function paste(state, pasted) {
  const text = pasted.trim();
  // A position that ended a game by coming up again can still begin one.
  const { game, view } = state;
  const isStopped = game && view?.options[0] && isOver(lineOf(game), game.ply);
  const isNoNews = !text || (text === view?.position && !state.setup && !isStopped);
  const sent = state.draft === pasted ? { ...state, draft: null } : state;
  if (isNoNews) return { ...sent, failure: state.failure?.spot === "position" ? null : state.failure };
  if (holdsGame(text)) return openLink({ ...sent, page: state.page + 1 }, text);
  if (/^https?:\/\//.test(text)) return { ...state, failure: { text: FOREIGN_ADDRESS, spot: "position", retry: null } };
  return game ? begin(state, game.table, { from: text }, "position") : state;
}

/**
 * The table that a link means: by its name, its folder or its game.
 * @param {Listing[]} tables
 * @param {string} wanted
 */
function findTable(tables, wanted) {
  const named =
    tables.find(({ name }) => name === wanted) ??
    tables.find(({ name }) => name === wanted.replace(/\.hs(pack)?$/, ""));
  return named ?? tables.find(({ game }) => game === wanted);
}

/**
 * @param {State} state
 * @param {string} address
 * @returns {State}
 */
export function openLink(state, address) {
  const link = readAddress(address);
  const found = findTable(state.tables, link.table);
  const table = (found ?? state.tables.find(({ error }) => !error) ?? state.tables[0])?.name ?? "";
  // The game on the board keeps its values hidden until the link's has replaced it, which may never happen.
  const values = link.values && (state.values || !state.game);
  const settings = { values, level: link.level, winner: link.winner || state.winner };
  const linked = { ...state, ...settings, holdsAddress: true, failure: null };
  /** @type {Game} */
  let game = { table, from: link.from, lines: [], line: 0, ply: 0, opponent: link.opponent, turned: link.turned };
  if (link.table && !found) {
    const names = state.tables.map(({ name }) => name).join(", ");
    return standIn(linked, { ...game, opponent: "" }, `No table here is called ${link.table}. There are: ${names}.`);
  }
  for (const moves of [...link.lines, link.moves]) game = withLine(game, { moves, history: [] });
  const ply = link.ply ?? (link.lines.length > 0 ? link.moves.length : undefined);
  // With values hidden, the review on show may be the main line's, so that is looked up on the way.
  const isDetour = !link.values && game.line > 0;
  const first = isDetour ? { ...game, line: 0 } : game;
  const question = { from: link.from, moves: lineOf(first).moves, ply: isDetour ? 0 : ply, salvage: true };
  const showsValues = link.values && !values;
  const opened = open(linked, table, question, { kind: "link", game: first, notice: null, showsValues });
  return isDetour ? { ...opened, ahead: [{ type: "step", line: game.line, ply: ply ?? 0 }] } : opened;
}

/**
 * Says why a link does not open. The game on the board stays, and if there is none a new one is begun.
 * @param {State} state
 * @param {Game} wanted
 * @param {string} notice
 * @returns {State}
 */
export function standIn(state, wanted, notice) {
  const told = { ...state, failure: { text: notice, spot: /** @type {const} */ ("page"), retry: null } };
  if (state.game) return told;
  const game = { ...wanted, from: "", lines: [], line: 0 };
  return open(told, game.table, { from: "", moves: [] }, { kind: "link", game, notice });
}

/**
 * @param {State} state
 * @param {Game} game
 */
function returnTo(state, game) {
  const { moves, history } = lineOf(game);
  return open(
    state,
    game.table,
    { from: game.from, moves, ply: game.ply, known: history.length },
    {
      kind: "return",
      game,
    },
  );
}

/**
 * Another table, with the game that was last played on it.
 * @param {State} state
 * @param {string} table
 * @returns {State}
 */
export function openTable(state, table) {
  if (table === state.game?.table) return state.wait && state.wait.table !== table ? { ...state, wait: null } : state;
  const last = state.kept.findLast((game) => game.table === table);
  return last ? returnTo(state, last) : begin(state, table, {});
}

/**
 * The latest game on this table that has something which the present one lacks.
 * @param {State} state
 */
export function earlierGame({ game, kept }) {
  const isWork = (/** @type {Game} */ old) => old.from !== "" || lineOf(old).moves.length > 0;
  return kept.findLast((old) => old.table === game?.table && isWork(old) && !contains(game, old));
}

/** @param {State} state */
export function previousGame(state) {
  const earlier = earlierGame(state);
  return earlier ? returnTo(state, earlier) : state;
}

/**
 * Whether the board must be turned for the person to sit behind their own pieces.
 * @param {View} view
 * @param {Opponent} opponent
 */
export function needsTurning(view, opponent) {
  const tables = SEATS.findIndex((seat) => seat === opponent);
  if (view.board?.style === "pits") return view.sides[tables] === "player 1";
  if (view.board?.style === "squares") {
    const { sides, pieces, rows } = view.board;
    const isAtTop = pieces.map((letters) => [...letters].some((letter) => rows[0]?.includes(letter)));
    return view.sides[tables] === sides[0] && isAtTop[1] === true && !isAtTop[0];
  }
  return view.sides[tables] === "white" || view.sides[1 - tables] === "black";
}

/**
 * @param {State} state
 * @param {Game} game
 * @param {View} view
 * @param {Opponent} opponent
 * @returns {State}
 */
export function chooseOpponent(state, game, view, opponent) {
  if (opponent === game.opponent || isOpening(state)) return state;
  const turned = opponent ? needsTurning(view, opponent) : game.turned;
  // A move on its way was made for the sides as they were.
  const wait = state.wait?.purpose.kind === "step" ? state.wait : null;
  const fresh = { wait, ahead: [], failure: null, path: [], choices: [], isLive: true };
  return { ...state, ...fresh, game: { ...game, opponent, turned } };
}
