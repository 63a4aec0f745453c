// How values and sides are put into words.

/** @import { Option, Value, Verdict, View } from "./api.js" */

/** @type {Record<Value, Value>} */
const OPPOSITE = { win: "loss", draw: "draw", loss: "win" };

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
 * Such as `win in 5`.
 * @param {Verdict} verdict
 */
export function worth({ value, plies_to_end }) {
  return plies_to_end === null ? value : `${value} in ${plies_to_end}`;
}

/**
 * @param {Option} option
 * @param {boolean} values
 */
export function describe(option, values) {
  return values ? `${option.move}: ${worth(option)}` : option.move;
}

const COLLATOR = new Intl.Collator("en", { numeric: true });

/**
 * The moves in the order to show them. Best first would give hidden values away.
 * @param {Option[]} options
 * @param {boolean} values
 */
export function inOrder(options, values) {
  return values ? options : options.toSorted((a, b) => COLLATOR.compare(a.move, b.move));
}

/**
 * The names of the side that moved first and of the other. Of two named sides, the page may have met only one yet.
 * @param {View} view
 * @returns {[string, string]}
 */
export function sides(view) {
  const first = view.history[0]?.to_move;
  if (!first) return ["Player 1", "Player 2"];
  const pair = [
    ["x", "o"],
    ["white", "black"],
  ].find((names) => names.includes(first));
  const second = view.history[1]?.to_move ?? pair?.find((name) => name !== first) ?? "the other side";
  /** @param {string} name */
  const capital = (name) => name.charAt(0).toUpperCase() + name.slice(1);
  return [capital(first), capital(second)];
}

/**
 * The name of the side to move after this many plies.
 * @param {View} view
 * @param {number} ply
 */
export function mover(view, ply) {
  return sides(view)[ply % 2 === 0 ? 0 : 1];
}

/**
 * The value after `ply` plies, for the side that was to move after `seenFrom`.
 * @param {View} view
 * @param {number} ply
 * @param {number} seenFrom
 */
export function valueAt(view, ply, seenFrom) {
  const value = view.history[ply]?.value ?? "draw";
  return (ply - seenFrom) % 2 === 0 ? value : OPPOSITE[value];
}
