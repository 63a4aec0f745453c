// A game lives after the # of the page's address, so that any moment of it can be bookmarked or sent.

/** @import { Game, Opponent } from "./game.js" */
/** @import { Level } from "./levels.js" */
import { lineOf, shared } from "./game.js";
import { levelOf } from "./levels.js";

/**
 * @typedef {object} Link
 * @property {string} table
 * @property {string} from
 * @property {string[]} moves The line on view.
 * @property {number | undefined} ply
 * @property {string[][]} lines Every line, the main one first, if there are variations.
 * @property {Opponent} opponent
 * @property {Level} level
 * @property {boolean} values
 * @property {boolean} turned
 * @property {string} winner
 */

/** @param {string} text */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * Colons and slashes are harmless here, and common in notation.
 * @param {string} text
 */
function encode(text) {
  return encodeURIComponent(text).replace(/%3A|%2F|%2B/g, decodeURIComponent);
}

/** @param {string} text */
function readMoves(text) {
  return text.split(",").filter(Boolean).map(decode);
}

/**
 * Each line is written as the number of moves that it shares with the one before, a dot, and the rest: `0.4,4;1.3`.
 * @param {string} text
 */
function readLines(text) {
  /** @type {string[][]} */
  const lines = [];
  for (const [, count = "", rest = ""] of text.matchAll(/(\d+)\.([^;]*)/g)) {
    lines.push([...(lines.at(-1) ?? []).slice(0, Number(count)), ...readMoves(rest)]);
  }
  return lines;
}

/** @param {Game} game */
function writeLines({ lines }) {
  const written = lines.map(({ moves }, at) => {
    const count = shared(moves, lines[at - 1]?.moves ?? []);
    return `${count}.${moves.slice(count).map(encode).join(",")}`;
  });
  return lines.length > 1 ? written.join(";") : "";
}

/**
 * Whether pasted text is an address of this page with a game in it, and no position.
 * @param {string} text
 */
export function holdsGame(text) {
  return /#(.*&)?(table|position|moves)=/.test(text);
}

/**
 * @param {string} address Whole, or from its # on.
 * @returns {Link}
 */
export function readAddress(address) {
  const pairs = address.replace(/^[^#]*#?/, "").split("&");
  /** @param {string} name */
  const field = (name) => pairs.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1) ?? "";
  const opponent = field("opponent");
  return {
    table: decode(field("table")),
    from: decode(field("position")),
    moves: readMoves(field("moves")),
    ply: /^\d{1,9}$/.test(field("ply")) ? Number(field("ply")) : undefined,
    lines: readLines(field("lines")),
    opponent: opponent === "first" || opponent === "second" ? opponent : "",
    level: levelOf(field("level")),
    values: field("values") !== "off",
    turned: field("board") === "turned",
    winner: decode(field("winner")),
  };
}

/**
 * @param {Game} game
 * @param {boolean} values
 * @param {string} winner
 * @param {Level} level
 */
export function writeAddress(game, values, winner = "", level = "perfect") {
  const { moves } = lineOf(game);
  const fields = {
    table: encode(game.table),
    position: encode(game.from).replaceAll("%2C", ","),
    moves: moves.map(encode).join(","),
    ply: game.ply < moves.length ? String(game.ply) : "",
    lines: writeLines(game),
    opponent: game.opponent,
    level: level === "perfect" ? "" : level,
    values: values ? "" : "off",
    board: game.turned ? "turned" : "",
    winner: encode(winner),
  };
  const pairs = Object.entries(fields).filter(([, text]) => text);
  return `#${pairs.map((pair) => pair.join("=")).join("&")}`;
}
