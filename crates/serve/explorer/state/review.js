// Which line's mistakes may be shown.

/** @import { Line } from "./game.js" */
/** @import { State } from "./state.js" */
import { beginsWith, isOver, lineOf } from "./game.js";

/**
 * The number of the line under review. With values hidden that is only a line that has ended, or that was asked for and
 * has not gone on since. So a better move can be tried blind, while the review of the game stays in sight.
 * @param {State} state
 */
export function reviewed({ game, values, toReview }) {
  if (!game) return undefined;
  const isOpen = (/** @type {Line} */ line) => isOver(line) || (toReview !== null && beginsWith(toReview, line.moves));
  if (values || isOpen(lineOf(game))) return game.line;
  const open = game.lines.findIndex(isOpen);
  return open < 0 ? undefined : open;
}
