// The page's state lives after the # of its address, so that any moment of a game can be bookmarked or sent.

/**
 * @typedef {object} Place
 * @property {string} table
 * @property {string} from Where the game began; empty for the start.
 * @property {string[]} moves
 * @property {number} ply How many of the moves have been made.
 * @property {"" | "first" | "second"} opponent The side that the table plays.
 * @property {boolean} values Whether values are shown.
 */

/** @param {string} text */
function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * Colons and slashes are harmless here, and common in notation.
 * @param {string} text
 */
function encode(text) {
  return encodeURIComponent(text).replace(/%3A|%2F|%2B/g, decodeURIComponent);
}

/** @returns {Place} */
export function readAddress() {
  const pairs = location.hash.slice(1).split("&");
  /** @param {string} name */
  const field = (name) => pairs.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1) ?? "";
  const moves = field("moves").split(",").filter(Boolean).map(decode);
  const opponent = field("opponent");
  return {
    table: decode(field("table")),
    from: decode(field("position")),
    moves,
    ply: /^\d+$/.test(field("ply")) ? Math.min(Number(field("ply")), moves.length) : moves.length,
    opponent: opponent === "first" || opponent === "second" ? opponent : "",
    values: field("values") !== "off",
  };
}

/**
 * @param {Place} place
 * @param {boolean} isNewPage Whether the browser's Back button should return to the present address.
 */
export function writeAddress(place, isNewPage) {
  const fields = {
    table: encode(place.table),
    position: encode(place.from).replaceAll("%2C", ","),
    moves: place.moves.map(encode).join(","),
    ply: place.ply < place.moves.length ? String(place.ply) : "",
    opponent: place.opponent,
    values: place.values ? "" : "off",
  };
  const pairs = Object.entries(fields).filter(([, text]) => text);
  const hash = `#${pairs.map((pair) => pair.join("=")).join("&")}`;
  if (hash === location.hash) return;
  try {
    history[isNewPage ? "pushState" : "replaceState"](null, "", hash);
  } catch {
    // Safari refuses very frequent changes. The next move writes the whole address again.
  }
}
