// What is particular to a game file's board of squares or hexagons: its pieces, the edges to join, and dominoes.

/** @import { Board, Cell, Moment } from "../api.js" */
/** @import { Layout } from "./layout.js" */
import { drawing, make, shape } from "../dom.js";
import { among } from "../state/paths.js";
import { colourOf } from "./words.js";

/** @typedef {[y: number, x: number]} Point In widths of a cell. */

/** The steps to a cell's neighbours, as columns and rows, and the length of the side that it shares with each. */
const SQUARE = { side: 1, steps: [[0, -1], [1, 0], [0, 1], [-1, 0]] }; // prettier-ignore
const HEXAGON = { side: 1 / Math.sqrt(3), steps: [...SQUARE.steps, [1, -1], [-1, 1]] }; // prettier-ignore

/**
 * Whether the pieces are lettered as chessmen are, and so can be drawn as them.
 * @param {Board} board
 */
function hasChessmen({ pieces: [first, second] }) {
  return /^[KQRBNP]+$/.test(first) && second === first.toLowerCase();
}

/**
 * @param {Board} board
 * @param {string} letter
 */
export function piece(board, letter) {
  if (letter === "%") return make("span", "piece block");
  const side = board.pieces.findIndex((letters) => letters.includes(letter));
  const colour = colourOf(board, board.sides[side]);
  // Black and white stones need no sign to tell them apart.
  const isPlain = board.pieces[side]?.length === 1 && (["black", "white"].includes(colour) || board.sides.length === 1);
  const face = isPlain ? "" : "xo".includes(letter) ? drawing(letter, "sign") : letter;
  const element =
    side >= 0 && hasChessmen(board) ? drawing(letter.toLowerCase(), "piece man") : make("span", "piece stone", face);
  element.dataset.colour = colour;
  return element;
}

/**
 * @param {Layout} layout
 * @param {string} className
 * @param {{ ends: Point[], colour: string }[]} strokes
 */
function overlay(layout, className, strokes) {
  const lines = strokes.map(({ ends, colour }) =>
    shape("polyline", { points: ends.map(([y, x]) => `${x},${y}`).join(" "), "data-colour": colour }),
  );
  return shape("svg", { class: `overlay ${className}`, viewBox: `0 0 ${layout.width} ${layout.height}` }, ...lines);
}

/**
 * A band along each edge, in its owner's colour. It takes the sides that all of the edge's cells have bare. Where two
 * edges meet on one side, each has the half that is nearer to its other cells.
 * @param {Layout} layout
 */
export function bands(layout) {
  const { board } = layout;
  const { side, steps } = board.style === "hexagons" ? HEXAGON : SQUARE;
  const strokes = steps.flatMap(([across = 0, down = 0]) => {
    const beyond = (/** @type {Cell} */ [row, column]) => /** @type {Cell} */ ([row + down, column + across]);
    const edges = board.edges.filter(({ cells }) => cells.every((cell) => !layout.has(beyond(cell))));
    return edges.flatMap(({ cells, owner }) =>
      cells.flatMap((cell) => {
        const [[y, x], [farY, farX]] = [layout.centre(cell), layout.centre(beyond(cell))];
        /** @type {Point} */
        const middle = [(y + farY) / 2, (x + farX) / 2];
        /** @type {Point[]} */
        const corners = [-side / 2, side / 2].map((by) => [middle[0] + by * (farX - x), middle[1] - by * (farY - y)]);
        const isShared = edges.filter((edge) => among(edge.cells, cell)).length > 1;
        const distance = (/** @type {Point} */ [top, left]) =>
          cells.map((each) => layout.centre(each)).reduce((sum, [y, x]) => sum + Math.hypot(y - top, x - left), 0);
        const ends = isShared ? [middle, ...corners.sort((a, b) => distance(a) - distance(b)).slice(0, 1)] : corners;
        return [{ ends, colour: owner === null ? "" : colourOf(board, board.sides[owner]) }];
      }),
    );
  });
  const element = overlay(layout, "bands", strokes);
  if (board.style === "hexagons") element.append(...layout.places().map((cell) => ground(layout.centre(cell))));
  return element;
}

/**
 * A whole hexagon, which shows between the cells as their outline and hides the inner half of a band.
 * @param {Point} centre
 */
function ground([y, x]) {
  const angles = [0, 1, 2, 3, 4, 5].map((corner) => (corner * Math.PI) / 3);
  const points = angles.map((angle) => `${x + HEXAGON.side * Math.sin(angle)},${y + HEXAGON.side * Math.cos(angle)}`);
  return shape("polygon", { class: "ground", points: points.join(" ") });
}

/**
 * Where the sides have no pieces, two blocks that one move laid side by side are a domino in its player's colour.
 * @param {Layout} layout
 * @param {Moment[]} history Up to the position on the board.
 */
export function dominoes(layout, history) {
  const { board } = layout;
  const laid = (board.pieces.join("") ? [] : history).flatMap(({ route }, ply) => {
    if (!route?.from || [route.from, route.to].some((cell) => layout.letter(cell) !== "%")) return [];
    const [from, to] = [layout.centre(route.from), layout.centre(route.to)];
    if (Math.hypot(from[0] - to[0], from[1] - to[1]) > 1.1) return [];
    return [{ cells: [route.from, route.to], ends: [from, to], colour: colourOf(board, history[ply - 1]?.to_move) }];
  });
  return { covered: laid.flatMap(({ cells }) => cells), element: overlay(layout, "dominoes", laid) };
}
