// How well the table plays.

/** Each level's skill: the chance that the table makes a best move, and not just any. */
export const LEVELS = { easy: 0.4, medium: 0.7, hard: 0.9, perfect: 1 };

/** @typedef {keyof typeof LEVELS} Level */

/**
 * The level of this name, and otherwise perfect play.
 * @param {string} name
 */
export function levelOf(name) {
  return /** @type {Level} */ (Object.hasOwn(LEVELS, name) ? name : "perfect");
}
