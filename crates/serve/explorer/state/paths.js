// Moves as the cells that are clicked to make them: a piece, each of its hops, and where it ends.

/** @import { Cell, Option } from "../api.js" */

/**
 * @param {Cell | null | undefined} one
 * @param {Cell | null | undefined} other
 */
export function same(one, other) {
  return Boolean(one && other) && String(one) === String(other);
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
 * its end. Any other cell begins afresh, and the piece in hand is put down by a second click.
 * @param {Option[]} options
 * @param {Cell[]} path
 * @param {Cell} cell
 * @returns {{ path: Cell[], moves: string[] }}
 */
export function follow(options, path, cell) {
  const longer = [...path, cell];
  const going = along(options, longer);
  if (going.some((option) => stops(option).length > longer.length)) return { path: longer, moves: [] };
  if (same(cell, path.at(-1))) return { path: [], moves: [] };
  const ending = path.length > 0 ? along(options, path).filter(({ route }) => same(route?.to, cell)) : [];
  const moves = (going.length > 0 ? going : ending).map(({ move }) => move);
  return moves.length > 0 || path.length === 0 ? { path, moves } : follow(options, [], cell);
}
