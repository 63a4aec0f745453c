// The server's answers. Every rule of every game is on that side.

/** @typedef {"win" | "draw" | "loss"} Value */
/** @typedef {{ value: Value, plies_to_end: number | null }} Verdict */
/** @typedef {[row: number, column: number]} Cell */
/** @typedef {{ from: Cell | null, to: Cell }} Route */
/** @typedef {Verdict & { move: string, score?: number | null, route: Route | null }} Option */
/** @typedef {Verdict & { to_move: string | null }} Moment */
/** @typedef {{ name: string, game?: string, error?: string }} Listing */

/**
 * The part of a board that was sent: `rows` begins at `corner` of a board of `size`.
 * @typedef {object} Board
 * @property {"discs" | "marks" | "chocolate" | "heaps" | "chess" | "checkers" | "letters"} style
 * @property {string[]} rows
 * @property {string[]} row_labels
 * @property {string[]} column_labels
 * @property {Cell} corner
 * @property {Cell} size
 */

/**
 * One moment of a game: the position after `ply` of its `moves`.
 * @typedef {object} View
 * @property {string} game
 * @property {string} from
 * @property {string[]} moves
 * @property {number} ply
 * @property {Moment[]} history The first position, and the one after each move.
 * @property {string} position
 * @property {boolean} finished
 * @property {string | null} explanation
 * @property {Option[]} options The legal moves, best first. Of very many, only some.
 * @property {Record<Value, number>} counts
 * @property {string | null} best
 * @property {Route | null} last
 * @property {Board | null} board
 */

/** @typedef {{ from: string, moves: string[], ply?: number, seed?: number, corner?: Cell }} Question */

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<unknown>}
 */
async function call(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Is hindsolve serve still running?");
  });
  const body = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(body.error ?? `The server answered with status ${response.status}.`);
  return body;
}

export async function fetchTables() {
  return /** @type {{ tables: Listing[] }} */ (await call("tables")).tables;
}

/**
 * @param {string} table
 * @param {Question} question
 */
export async function fetchView(table, question) {
  const options = { method: "POST", body: JSON.stringify(question) };
  return /** @type {View} */ (await call(`tables/${encodeURIComponent(table)}/view`, options));
}
