// How values, sides and results are put into words.

/** @import { Board, Option, Value, Verdict, View } from "../api.js" */
/** @import { Line } from "../state/game.js" */

/** @type {Record<Value, Value>} */
const OPPOSITE = { win: "loss", draw: "draw", loss: "win" };
const COLLATOR = new Intl.Collator("en", { numeric: true });
const PAIRS = [
  ["x", "o"],
  ["white", "black"],
  ["A", "B"],
  ["player 1", "player 2"],
];
const MOST_BETTER_MOVES = 3;
const COLOURS = ["red", "blue", "white", "black", "yellow", "green"];

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Such as `1 ply` or `15,000 plies`.
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/**
 * Such as `win in 5`, or in a game with points `win by 4`.
 * @param {Verdict} verdict
 */
export function worth({ value, plies_to_end, plies_to_zeroing, margin }) {
  if (typeof margin === "number") return margin === 0 ? value : `${value} by ${Math.abs(margin)}`;
  if (plies_to_zeroing) return `${value}, zeroing in ${plies_to_zeroing}`;
  return plies_to_end === null ? value : `${value} in ${plies_to_end}`;
}

/**
 * @param {View} view
 * @param {Option} option
 * @param {boolean} values
 */
export function describe(view, option, values) {
  const again = option.keeps_turn && !isPuzzle(view) ? ", and move again" : "";
  return (values ? `${option.move}: ${worth(option)}` : option.move) + again;
}

/** @param {View} view */
export function isPuzzle({ board }) {
  return board?.sides.length === 1;
}

/**
 * The colour of a side's pieces: the one that it is named after, or else one for its place in the game's order.
 * @param {Board | null} board
 * @param {string | null | undefined} name
 */
export function colourOf(board, name) {
  const names = board?.sides.length ? board.sides : (PAIRS.find((pair) => pair.includes(name ?? "")) ?? []);
  const own = names.map((each) => each.toLowerCase());
  const usual = board?.sides.length ? COLOURS : board?.style === "discs" ? ["red", "yellow"] : ["accent", "second"];
  const side = names.indexOf(name ?? "");
  return (COLOURS.includes(own[side] ?? "") ? own[side] : usual.filter((each) => !own.includes(each))[side]) ?? "";
}

/**
 * The moves in the order to show them. Best first would give hidden values away.
 * @param {Option[]} options
 * @param {boolean} values
 */
export function inOrder(options, values) {
  return values ? options : options.filter(({ by_rank }) => !by_rank).sort((a, b) => COLLATOR.compare(a.move, b.move));
}

/**
 * The seats' names in the game's own words. A game that begins at its end has shown only one.
 * @param {View} view
 * @returns {[string, string]}
 */
export function sideNames({ sides: [first, second] }) {
  if (!first) return ["player 1", "player 2"];
  return [
    first,
    second ?? PAIRS.find((pair) => pair.includes(first))?.find((name) => name !== first) ?? "the other side",
  ];
}

/**
 * The seats in the order for a menu, which is the same whoever moves first.
 * @param {View} view
 * @returns {(0 | 1)[]}
 */
export function seatsInOrder(view) {
  return [...PAIRS, view.board?.sides ?? []].some((pair) => pair[1] === view.sides[0]) ? [1, 0] : [0, 1];
}

/**
 * @param {View} view
 * @param {number} seat
 */
export function sideName(view, seat) {
  return capital(sideNames(view)[seat] ?? "");
}

/**
 * The value after so many plies, for whoever moved first.
 * @param {Line} line
 * @param {number} ply
 */
export function firstSeatsValue(line, ply) {
  const { value = "draw", seat = 0 } = line.history[ply] ?? {};
  return seat === 0 ? value : OPPOSITE[value];
}

/**
 * The seat that has won a line which is over, if either has.
 * @param {Line} line
 */
export function winningSeat(line) {
  const value = line.history.at(-1)?.finished ? firstSeatsValue(line, line.moves.length) : "draw";
  return { win: 0, draw: undefined, loss: 1 }[value];
}

/**
 * How a line that is over has ended.
 * @param {View} view
 * @param {Line} line
 */
export function result(view, line) {
  const [end, seat] = [line.history.at(-1), winningSeat(line)];
  if (isPuzzle(view) && end?.finished) return seat === 0 ? "Solved" : "Not solved";
  if (seat === undefined) return end?.finished || end?.dead ? "The game is drawn" : "The game is drawn by repetition";
  return `${sideName(view, seat)} has won${end?.margin ? ` by ${Math.abs(end.margin)}` : ""}`;
}

/** @param {string[]} best */
export function alternatives(best) {
  return best.slice(0, MOST_BETTER_MOVES).join(" or ");
}

/**
 * A sentence on the mistake or the slip made on this ply.
 * @param {View} view
 * @param {Line} line
 * @param {number} ply
 */
export function blame(view, line, ply) {
  const [{ seat = 0, value: had } = {}, { mistake, slip } = {}] = [line.history[ply - 1], line.history[ply]];
  const plain = (/** @type {Verdict} */ { value, margin = null }) => worth({ value, margin, plies_to_end: null });
  const harm = mistake
    ? `turning a ${plain(mistake.before)} into a ${plain(mistake.after)}`
    : `which ${had === "win" ? "puts off the win" : "hastens the loss"} by ${slip?.plies} plies`;
  const better = alternatives((mistake ?? slip)?.best ?? []);
  return `${isPuzzle(view) ? "You" : sideName(view, seat)} played ${line.moves[ply - 1]}, ${harm}. Better was ${better}.`;
}

/**
 * The options of a game's name that change how it is won or how its board joins up.
 * @param {View} view
 */
export function variants({ game }) {
  const options = game.split(",").slice(1);
  return { isMisere: options.includes("misere"), isCylinder: options.includes("cylinder") };
}
