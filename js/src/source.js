// Where a packed table's bytes come from. Nothing here is trusted: Rust checks every block.

/** @import { Piece } from "./work.js" */

/**
 * @typedef {object} Source
 * @property {string} name What errors call it.
 * @property {number} size
 * @property {(start: number, end: number, signal: AbortSignal) => Promise<Piece>} read At least that range.
 * @property {(offset: number, into: Uint8Array) => void} [readNow] For one that needs no waiting.
 */

/** A worker is sent this much at once where reading is cheap. */
const RUN = 1 << 16;

/**
 * @param {string} name
 * @param {number} size
 * @param {(offset: number, into: Uint8Array) => void} readNow
 * @returns {Source}
 */
export function local(name, size, readNow) {
  /** @type {Source["read"]} */
  const read = async (start, end) => {
    const offset = start - (start % RUN);
    const bytes = new Uint8Array(Math.min(Math.ceil(end / RUN) * RUN, size) - offset);
    readNow(offset, bytes);
    return { offset, bytes };
  };
  return { name, size, read, readNow };
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function inMemory(name, bytes) {
  return local(name, bytes.length, (offset, into) => into.set(bytes.subarray(offset, offset + into.length)));
}
