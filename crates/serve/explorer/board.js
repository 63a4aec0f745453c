// Draws a board as a grid of pictures, with a button laid over each cell that a move starts from or goes to.

/** @import { Board, Cell, Option, View } from "./api.js" */
import { drawing, find, make, refill, reveal } from "./dom.js";
import { describe, inOrder } from "./words.js";

/** A heap is drawn in lines of this many counters, which a finger must be able to tell apart. */
const COUNTERS_IN_A_LINE = matchMedia("(max-width: 30rem)").matches ? 7 : 10;
/** With more columns than this, only every other one is labelled. */
const MOST_COLUMN_LABELS = 26;

/**
 * @typedef {object} Scene
 * @property {View} view
 * @property {boolean} values Whether moves are marked with their values.
 * @property {boolean} animated Whether the last move has just been made.
 * @property {(move: string) => void} play
 * @property {Cell} [picked] The piece that has been picked up.
 */

/** @param {Scene} scene */
export function drawBoard(scene) {
  const { view } = scene;
  const frame = find("div", "board");
  find("div", "choices").hidden = true;
  // Heaps shrink, and the buttons below them must not slide away from under the pointer.
  frame.style.minHeight = view.board?.style === "heaps" && view.ply > 0 ? `${frame.offsetHeight}px` : "";
  if (!view.board) return refill(frame, [make("p", "plain", view.position)]);

  const layout = new Layout(view.board);
  const grid = make(
    "div",
    `grid ${view.board.style}`,
    ...labels(view.board, layout),
    ...cells(scene, view.board, layout),
  );
  grid.append(...targets(scene, view.board, layout));
  grid.style.setProperty("--rows", String(layout.height));
  grid.style.setProperty("--columns", String(layout.width));
  grid.dataset.mover = view.history[view.ply]?.to_move ?? "";
  grid.setAttribute("role", "group");
  grid.setAttribute("aria-label", view.position);
  refill(frame, [grid], ".best");
  if (scene.values) reveal(frame, grid.querySelector(".best"));
}

/** Where each cell goes in the CSS grid, whose first row and column are kept for marks and labels. */
class Layout {
  /** @param {Board} board */
  constructor(board) {
    const isFolded = board.style === "heaps";
    this.corner = board.corner;
    this.cells = board.rows.map((row) => [...(isFolded ? row.trimEnd() : row)]);
    this.width = isFolded ? COUNTERS_IN_A_LINE : Math.max(1, ...this.cells.map((row) => row.length));
    this.height = 0;
    this.tops = this.cells.map((row) => {
      const top = this.height;
      this.height += Math.max(1, Math.ceil(row.length / this.width));
      return top;
    });
  }

  /**
   * The letter in a cell of the whole board, if that cell was sent.
   * @param {Cell} cell
   */
  letter([row, column]) {
    return this.cells[row - this.corner[0]]?.[column - this.corner[1]];
  }

  /**
   * @template {HTMLElement} T
   * @param {T} element
   * @param {Cell} cell
   */
  place(element, [row, column]) {
    const [top, along] = [this.tops[row - this.corner[0]] ?? 0, column - this.corner[1]];
    element.style.gridArea = `${2 + top + Math.floor(along / this.width)} / ${2 + (along % this.width)}`;
    Object.assign(element.dataset, { row, column });
    return element;
  }
}

/**
 * @param {Cell | null | undefined} one
 * @param {Cell | null | undefined} other
 */
function same(one, other) {
  return Boolean(one && other) && String(one) === String(other);
}

/**
 * @param {Board} board
 * @param {Layout} layout
 */
function labels(board, layout) {
  /** @type {(text: string, className: string, area: string) => HTMLElement} */
  const label = (text, className, area) => {
    const element = make("span", `label ${className}`, text);
    element.style.gridArea = area;
    return element;
  };
  // Checkers has a number on each square instead.
  const rows = board.style === "checkers" ? [] : board.row_labels;
  const isCrowded = board.column_labels.length > MOST_COLUMN_LABELS;
  const columns = board.column_labels.map((text, column) => (isCrowded && column % 2 === 0 ? "" : text));
  return [
    ...rows.map((text, row) => label(text, "of-row", `${2 + (layout.tops[row] ?? 0)} / 1`)),
    ...columns.map((text, column) => label(text, "of-column", `${2 + layout.height} / ${2 + column}`)),
  ];
}

/**
 * @param {Scene} scene
 * @param {Board} board
 * @param {Layout} layout
 */
function cells({ view, animated, picked }, board, layout) {
  let squares = 0;
  return layout.cells.flatMap((letters, y) =>
    letters.map((letter, x) => {
      /** @type {Cell} */
      const cell = [board.corner[0] + y, board.corner[1] + x];
      const element = layout.place(make("div", "cell", ...picture(board.style, letter)), cell);
      element.dataset.letter = letter;
      element.classList.toggle("dark", (cell[0] + cell[1]) % 2 === 1);
      element.classList.toggle("picked", same(cell, picked));
      element.classList.toggle("left", same(cell, view.last?.from));
      if (board.style === "checkers" && letter !== " ") element.dataset.number = String((squares += 1));
      if (same(cell, view.last?.to)) {
        const [fromRow, fromColumn] = view.last?.from ?? [-1, cell[1]];
        element.classList.add("last", animated ? "arriving" : "still");
        element.style.setProperty("--down", String(cell[0] - fromRow));
        element.style.setProperty("--across", String(cell[1] - fromColumn));
      }
      return element;
    }),
  );
}

/**
 * @param {Board["style"]} style
 * @param {string} letter
 * @returns {Node[]}
 */
function picture(style, letter) {
  if (letter === "." || letter === " ") return [];
  const lower = letter.toLowerCase();
  switch (style) {
    case "discs":
      return [make("span", `piece disc ${lower}`, drawing(lower, "sign"))];
    case "marks":
      return [drawing(lower, `piece sign ${lower}`)];
    case "chocolate":
      return [make("span", "piece", ...(letter === "P" ? [drawing("skull", "skull")] : []))];
    case "heaps":
      return [make("span", "piece")];
    case "chess":
      return [drawing(lower, `piece ${letter === lower ? "black" : "white"}`)];
    case "checkers":
      return [make("span", `piece disc ${lower}`, ...(letter === lower ? [] : [drawing("crown", "crown")]))];
    case "letters":
      return [make("span", "piece", letter)];
  }
}

/**
 * A button for each piece that can move, and for each place that can be moved to.
 * @param {Scene} scene
 * @param {Board} board
 * @param {Layout} layout
 */
function targets(scene, board, layout) {
  /** @type {Map<string, { cell: Cell, lifts: boolean, options: [Option, ...Option[]] }>} */
  const groups = new Map();
  /** @type {(cell: Cell, lifts: boolean, option: Option) => void} */
  const add = (cell, lifts, option) => {
    const group = groups.get(String(cell));
    if (group?.lifts === lifts) group.options.push(option);
    else if (!group || !lifts) groups.set(String(cell), { cell, lifts, options: [option] });
  };
  for (const option of inOrder(scene.view.options, scene.values)) {
    const { route } = option;
    if (route?.from) add(route.from, true, option);
    if (route && (!route.from || same(route.from, scene.picked))) add(route.to, false, option);
  }
  const shown = [...groups.values()].filter(({ cell }) => layout.letter(cell) !== undefined);
  shown.sort((a, b) => a.cell[0] - b.cell[0] || a.cell[1] - b.cell[1]);
  return shown.map(({ cell, lifts, options }) => {
    const button = layout.place(target(scene, cell, lifts, options), cell);
    button.classList.toggle("occupied", layout.letter(cell) !== ".");
    button.classList.toggle("poison", board.style === "chocolate" && layout.letter(cell) === "P");
    if (board.style === "discs") stretchOverColumn(button, cell, layout);
    if (board.style === "chocolate" || board.style === "heaps") previewBite(button, cell, board.style);
    return button;
  });
}

/**
 * @param {Scene} scene
 * @param {Cell} cell
 * @param {boolean} lifts Whether the button picks a piece up, and does not yet move it.
 * @param {[Option, ...Option[]]} options The moves that the button stands for; best first, if values show.
 */
function target(scene, cell, lifts, options) {
  const { view, values, picked } = scene;
  const [best] = options;
  const isPicked = lifts && same(cell, picked);
  const button = make("button", lifts ? "target lifts" : "target", ...(isPicked ? [] : [mark(best, values)]));
  button.title =
    (lifts ? "Pick up: " : "") +
    options
      .map((option) => describe(option, values))
      .slice(0, 4)
      .join(", ");
  button.setAttribute("aria-label", button.title);
  button.dataset.key = lifts ? String(cell) : best.move;
  if (!lifts) button.dataset.move = best.move;
  button.classList.toggle("best", values && options.some((option) => option.move === view.best));
  button.addEventListener("click", () => {
    if (lifts) drawBoard({ ...scene, animated: false, picked: isPicked ? undefined : cell });
    else if (options.length === 1) scene.play(best.move);
    else offer(scene, options);
  });
  return button;
}

/**
 * @param {Option} option
 * @param {boolean} values
 */
function mark({ value, plies_to_end }, values) {
  if (!values) return make("span", "mark hidden-value");
  const distance = plies_to_end === null ? [] : [make("small", "", String(plies_to_end))];
  const element = make("span", `mark ${value}`, value.charAt(0).toUpperCase(), ...distance);
  element.classList.toggle("long", (plies_to_end ?? 0) > 99);
  return element;
}

/**
 * Asks which is meant of several moves between the same two cells, such as promotions.
 * @param {Scene} scene
 * @param {Option[]} options
 */
function offer(scene, options) {
  const choices = find("div", "choices");
  const buttons = options.map((option) => {
    const button = make("button", `chip ${scene.values ? option.value : ""}`, describe(option, scene.values));
    button.addEventListener("click", () => scene.play(option.move));
    return button;
  });
  choices.replaceChildren("Which move?", ...buttons);
  choices.hidden = false;
  buttons[0]?.focus();
}

/**
 * A disc is dropped by clicking anywhere in its column, and shows faintly where it would land.
 * @param {HTMLElement} button
 * @param {Cell} cell
 * @param {Layout} layout
 */
function stretchOverColumn(button, [row], layout) {
  button.style.gridRow = `1 / ${layout.height + 2}`;
  button.style.setProperty("--above", String(layout.height - 1 - row));
}

/**
 * Fades what a move would take away, while it is pointed at.
 * @param {HTMLElement} button
 * @param {Cell} cell
 * @param {"chocolate" | "heaps"} style
 */
function previewBite(button, [row, column], style) {
  /** @param {boolean} pointed */
  const show = (pointed) => {
    for (const other of button.parentElement?.children ?? []) {
      if (!(other instanceof HTMLElement)) continue;
      const [y, x] = [Number(other.dataset.row), Number(other.dataset.column)];
      const goes = x >= column && (style === "heaps" ? y === row : y <= row);
      other.classList.toggle("going", pointed && goes && other !== button);
    }
  };
  button.addEventListener("pointermove", (event) => event.pointerType === "mouse" && show(true));
  button.addEventListener("focus", () => show(true));
  for (const type of ["pointerleave", "blur"]) button.addEventListener(type, () => show(false));
}
