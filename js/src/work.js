// What a worker does. It only computes: the bytes that it lacks, it asks for.

/** @import { Outcome, Range } from "./core.js" */
import { instantiate } from "./core.js";

/** @typedef {{ offset: number, bytes: Uint8Array }} Piece Whole pages, but for the file's last. */
/** @typedef {{ module: WebAssembly.Module, size: number } | { request: string, pieces: Piece[] }} Message */

/** Small beside a block of 4 KiB, which may begin anywhere, and whose checksum lies elsewhere. */
const PAGE = 256;
/** Rust keeps the blocks that it has checked, so pages need last only while one request is being answered. */
const MOST_PAGES = 65_536;

/**
 * Gives the function that answers messages. The first is the module, and has nothing for an answer.
 * @returns {(message: Message) => Outcome | null}
 */
export function work() {
  /** @type {Map<number, Uint8Array>} */
  const pages = new Map();
  /** @type {Set<number>} */
  const missed = new Set();
  /** @type {(request: string) => string} */
  let respond;
  let size = 0;

  /** @type {(offset: number, into: Uint8Array) => boolean} */
  function read(offset, into) {
    let isWhole = true;
    for (let number = Math.floor(offset / PAGE); number * PAGE < offset + into.length; number++) {
      const [page, at] = [pages.get(number), number * PAGE - offset];
      if (page) into.set(page.subarray(Math.max(-at, 0), into.length - at), Math.max(at, 0));
      else missed.add(number);
      isWhole &&= page !== undefined;
    }
    return isWhole;
  }

  return (message) => {
    if ("module" in message) {
      size = message.size;
      respond = instantiate(message.module, size, read);
      return null;
    }
    if (message.pieces.length === 0 && pages.size > MOST_PAGES) pages.clear();
    for (const { offset, bytes } of message.pieces) {
      for (let at = 0; at < bytes.length; at += PAGE) pages.set((offset + at) / PAGE, bytes.subarray(at, at + PAGE));
    }
    missed.clear();
    const reply = respond(message.request);
    // After a miss no reply counts, not even one that looks whole.
    return missed.size === 0 ? { reply } : { missing: runs(missed, size) };
  };
}

/**
 * The bytes of these pages, with neighbours joined.
 * @param {Set<number>} numbers
 * @param {number} size
 */
function runs(numbers, size) {
  /** @type {Range[]} */
  const ranges = [];
  for (const number of [...numbers].sort((a, b) => a - b)) {
    const [last, start, end] = [ranges.at(-1), number * PAGE, Math.min((number + 1) * PAGE, size)];
    if (last?.[1] === start) last[1] = end;
    else ranges.push([start, end]);
  }
  return ranges;
}
