/** @import { Kind } from "./index.js" */

export class HindsolveError extends Error {
  /**
   * @param {Kind} kind
   * @param {string} message
   * @param {unknown} [cause]
   */
  constructor(kind, message, cause) {
    super(message, cause === undefined ? {} : { cause });
    this.name = "HindsolveError";
    this.kind = kind;
  }
}

/**
 * Gives a failure from outside the package a kind, and says what was being done.
 * @param {Kind} kind
 * @param {string} doing
 * @param {unknown} cause
 */
export function explained(kind, doing, cause) {
  if (cause instanceof HindsolveError) return cause;
  return new HindsolveError(kind, `${doing}: ${cause instanceof Error ? cause.message : cause}`, cause);
}

/** @param {string} name */
export function changed(name) {
  return new HindsolveError("damaged", `${name} has changed since it was opened; open it again`);
}
