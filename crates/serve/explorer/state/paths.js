// Moves as the cells that are clicked to make them: a piece, each of its hops, and where it ends.

/** @import { Cell, Option, View } from "../api.js" */

/**
 * @param {Cell | null | undefined} one
 * @param {Cell | null | undefined} other
 */
export function same(one, other) {
  return Boolean(one && other) && String(one) === String(other);
}

/**
 * @param {Cell[] | undefined} cells
 * @param {Cell} cell
 */
export function among(cells, cell) {
  return cells?.some((each) => same(each, cell)) ?? false;
}

/**
 * The legal moves. One that begins on an empty cell, as a domino does, comes again with its two cells exchanged.
 * @param {View} view
 * @returns {Option[]}
 */
export function eitherWay({ options, board }) {
  return options.flatMap((option) => {
    const [from, to] = stops(option);
    const isLaid = from && to && board?.rows[from[0]]?.[from[1]] === "." && along(options, [to, from]).length === 0;
    return isLaid ? [option, { ...option, route: { from: to, to: from } }] : [option];
  });
}

/**
 * @param {Option} option
 * @returns {Cell[]}
 */
export function stops({ route }) {
  return route ? [...(route.from ? [route.from] : []), ...(route.via ?? []), route.to] : [];
}

/**
 * The moves that begin with these cells.
 * @param {Option[]} options
 * @param {Cell[]} path
 */
export function along(options, path) {
  return options.filter((option) => path.every((cell, at) => same(cell, stops(option)[at])));
}

/**
 * What a click on a cell comes to: a longer path, or the moves that it completes. A jump may also be sent straight to
 * its end. Any other cell begins afresh, and the piece in hand is put down by a second click, unless it has a
 * move that stays on its cell.
 * @param {Option[]} options
 * @param {Cell[]} path
 * @param {Cell} cell
 * @returns {{ path: Cell[], moves: string[] }}
 */
export function follow(options, path, cell) {
  const longer = [...path, cell];
  const going = along(options, longer);
  if (going.some((option) => stops(option).length > longer.length)) return { path: longer, moves: [] };
  if (same(cell, path.at(-1))) {
    const inPlace = along(options, path).filter((option) => stops(option).length === path.length);
    return { path: [], moves: inPlace.map(({ move }) => move) };
  }
  const ending = path.length > 0 ? along(options, path).filter(({ route }) => same(route?.to, cell)) : [];
  const moves = (going.length > 0 ? going : ending).map(({ move }) => move);
  return moves.length > 0 || path.length === 0 ? { path, moves } : follow(options, [], cell);
}
