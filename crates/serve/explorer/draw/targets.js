// The buttons on a board, and the marks that they carry.

/** @import { Cell, Option } from "../api.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Scene } from "./page.js" */
import { button, make, onceOrTapped } from "../dom.js";
import { along, eitherWay, same, stops } from "../state/paths.js";
import { isYourTurn } from "../state/state.js";
import { describe, inOrder, isPuzzle } from "./words.js";

const MOST_MOVES_NAMED = 4;

/**
 * The moves that a click on a cell leads to, best first if values show. `lifts` if it picks a piece up or puts it down.
 * @typedef {{ cell: Cell, lifts: boolean, options: [Option, ...Option[]] }} Group
 */

/**
 * A button for each piece that can move, and for each place that can be moved to next.
 * @param {Scene} scene
 * @param {Layout} layout
 */
export function targets(scene, layout) {
  const { state, view } = scene;
  if (!isYourTurn(state)) return [];
  const { path } = state;
  /** @type {Map<string, Group>} */
  const groups = new Map();
  /** @type {(cell: Cell | null | undefined, lifts: boolean, option: Option) => void} */
  const add = (cell, lifts, option) => {
    const group = groups.get(String(cell));
    if (group?.lifts === lifts) group.options.push(option);
    else if (cell && (!group || !lifts)) groups.set(String(cell), { cell, lifts, options: [option] });
  };
  const ordered = inOrder(eitherWay(view), state.values);
  for (const option of ordered) {
    if (!option.route?.from) add(option.route?.to, false, option);
    else add(same(option.route.from, path[0]) ? path.at(-1) : option.route.from, true, option);
  }
  const going = path.length > 0 ? along(ordered, path) : [];
  for (const option of going) add(stops(option)[path.length], false, option);
  // A jump may also be sent straight to its end.
  for (const option of going.filter(({ route }) => !groups.has(String(route?.to))))
    add(option.route?.to, false, option);

  const shown = [...groups.values()].filter(({ cell }) => layout.letter(cell) !== undefined);
  shown.sort((a, b) => a.cell[0] - b.cell[0] || a.cell[1] - b.cell[1]);
  const { style } = layout.board;
  return shown.map((group) => {
    const element = layout.place(target(scene, group), group.cell);
    element.classList.toggle("occupied", layout.letter(group.cell) !== ".");
    element.classList.toggle("poison", style === "chocolate" && layout.letter(group.cell) === "P");
    if (style === "discs") stretchOverColumn(element, group.cell, layout);
    if (style === "chocolate" || style === "heaps") previewBite(element, group.cell, style);
    return element;
  });
}

/**
 * @param {Scene} scene
 * @param {Group} group
 */
export function target({ state, view, send }, { cell, lifts, options }) {
  const { values, path, better } = state;
  const [best] = options;
  const isInHand = lifts && same(cell, path.at(-1));
  const press = onceOrTapped(() => send({ type: "touch", cell }));
  const element = button(lifts ? "target lifts" : "target", press, ...(isInHand ? [] : [mark(best, values)]));
  const named = options.slice(0, MOST_MOVES_NAMED).map((option) => describe(view, option, values));
  element.title = isInHand ? "Put down" : (lifts ? "Pick up: " : "") + named.join(", ");
  element.setAttribute("aria-label", element.title);
  element.dataset.key = lifts ? String(cell) : best.move;
  if (!lifts) element.dataset.move = best.move;
  const offers = (/** @type {(string | null)[]} */ moves) => options.some(({ move }) => moves.includes(move));
  element.classList.toggle("again", !lifts && best.keeps_turn === true && !isPuzzle(view));
  element.classList.toggle("best", values && offers([view.best]));
  element.classList.toggle("better", offers(better));
  return element;
}

/**
 * W, D or L with the plies to the end, or in a game with points the margin.
 * @param {Option} option
 * @param {boolean} values
 */
function mark({ value, plies_to_end, margin }, values) {
  if (!values) return make("span", "mark hidden-value");
  if (typeof margin === "number") {
    return make("span", `mark ${value}`, `${{ win: "+", draw: "", loss: "−" }[value]}${Math.abs(margin)}`);
  }
  const distance = plies_to_end === null ? [] : [make("small", "", String(plies_to_end))];
  const element = make("span", `mark ${value}`, value.charAt(0).toUpperCase(), ...distance);
  element.classList.toggle("long", (plies_to_end ?? 0) > 99);
  return element;
}

/**
 * While a position is set up, every cell takes the chosen piece, and every piece can be carried off.
 * @param {Scene} scene
 * @param {Layout} layout
 */
export function setupTargets({ send }, layout) {
  const { row_labels, column_labels } = layout.board;
  return layout.cells.flatMap((letters, row) =>
    letters.flatMap((letter, column) => {
      if (letter === " ") return [];
      /** @type {Cell} */
      const cell = [row, column];
      const element = button(`target square ${letter === "." ? "" : "lifts"}`, () => send({ type: "paint", cell }));
      const name = `${column_labels[column] ?? `column ${column + 1}`} ${row_labels[row] ?? `row ${row + 1}`}`;
      element.setAttribute("aria-label", `${name}: ${letter === "." ? "empty" : letter}`);
      element.dataset.key = String(cell);
      return [layout.place(element, cell)];
    }),
  );
}

/**
 * A disc is dropped by clicking anywhere in its column, and shows faintly where it would land.
 * @param {HTMLElement} element
 * @param {Cell} cell
 * @param {Layout} layout
 */
function stretchOverColumn(element, [row], layout) {
  element.style.gridRow = `1 / ${layout.height + 2}`;
  element.style.setProperty("--above", String(layout.height - 1 - row));
}

/**
 * Fades what a move would take away, while it is pointed at.
 * @param {HTMLElement} element
 * @param {Cell} cell
 * @param {"chocolate" | "heaps"} style
 */
function previewBite(element, [row, column], style) {
  /** @param {boolean} pointed */
  const show = (pointed) => {
    for (const other of element.parentElement?.children ?? []) {
      if (!(other instanceof HTMLElement)) continue;
      const [y, x] = [Number(other.dataset.row), Number(other.dataset.column)];
      const goes = x >= column && (style === "heaps" ? y === row : y <= row);
      other.classList.toggle("going", pointed && goes && other !== element);
    }
  };
  element.addEventListener("pointermove", (event) => event.pointerType === "mouse" && show(true));
  element.addEventListener("focus", () => show(true));
  for (const type of ["pointerleave", "blur"]) element.addEventListener(type, () => show(false));
}
