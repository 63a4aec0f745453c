// The books of the package. Each address is written out, so that a bundler finds the file; none is fetched until asked for.

import { HindsolveError } from "./error.js";

const BOOKS = new Map([
  ["connect:7x6", () => new URL("./books/connect-7x6.hspack", import.meta.url)],
  ["connect:7x7", () => new URL("./books/connect-7x7.hspack", import.meta.url)],
  ["connect:8x6", () => new URL("./books/connect-8x6.hspack", import.meta.url)],
  ["hex:6x6", () => new URL("./books/hex-6x6.hspack", import.meta.url)],
]);

/**
 * Where the book of this game is, or nothing if the text is no game's name.
 * @param {string} text
 */
export function findBook(text) {
  const game = text.trim().toLowerCase();
  const book = BOOKS.get(game)?.();
  if (book || !/^\w{2,}:[\w+,=-]+$/.test(game)) return book;
  const books = [...BOOKS.keys()].join(", ");
  const remedy = `open a file that \`hindsolve pack\` has made, or one of ${books}`;
  throw new HindsolveError("unfinished", `this package has no book of ${text}; ${remedy}`);
}
