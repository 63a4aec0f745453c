// Where each cell of a board goes in the CSS grid, whose first row and column are kept for marks and labels.

/** @import { Board, Cell } from "../api.js" */
import { make } from "../dom.js";

/** A heap is drawn in lines of this many counters, which a finger must be able to tell apart. */
const COUNTERS_IN_A_LINE = matchMedia("(max-width: 30rem)").matches ? 7 : 10;
/** With more columns than this, or with long labels, only every other one is labelled. */
const MOST_COLUMN_LABELS = 26;
/** In widths of a hexagon: from one row to the next, and the room round the cells' centres for bands and labels. */
const [HEX_ROW, HEX_BORDER] = [Math.sqrt(3) / 2, 1.15];

/**
 * Whether the players sit on opposite sides of this board.
 * @param {Board | null} board
 */
export function canTurn(board) {
  return ["chess", "checkers", "pits", "letters", "squares"].includes(board?.style ?? "");
}

export class Layout {
  /**
   * @param {Board} board
   * @param {string[]} rows The letters to draw.
   * @param {{ isTurned: boolean, isCylinder: boolean }} how
   */
  constructor(board, rows, { isTurned, isCylinder }) {
    const isFolded = board.style === "heaps";
    this.board = board;
    this.isTurned = isTurned && canTurn(board);
    /** A cylinder has a column more on each side, which repeats the far edge. */
    this.margin = Number(isCylinder);
    // Counters that have just been taken still have their places.
    const length = (/** @type {number} */ y) =>
      Math.max(...[rows, board.previous].map((of) => of?.[y]?.trimEnd().length ?? 0));
    this.cells = rows.map((row, y) => [...(isFolded ? row.padEnd(length(y)).slice(0, length(y)) : row)]);
    this.width = isFolded ? COUNTERS_IN_A_LINE : Math.max(1, ...this.cells.map((row) => row.length));
    this.height = 0;
    this.tops = this.cells.map((row) => {
      const top = this.height;
      this.height += Math.max(1, Math.ceil(row.length / this.width));
      return top;
    });
    this.isSheared = board.style === "hexagons";
    this.left = 0;
    if (this.isSheared) {
      const offsets = this.places().map(([row, column]) => column + row / 2);
      this.left = Math.min(...offsets) - HEX_BORDER;
      this.width = Math.max(...offsets) - this.left + 0.75;
      this.height = (rows.length - 1) * HEX_ROW + 2 * HEX_BORDER;
    }
  }

  /**
   * Whether this is a cell, and no hole.
   * @param {Cell} cell
   */
  has(cell) {
    return (this.letter(cell) ?? " ") !== " ";
  }

  /** The cells of a board that was sent whole. */
  places() {
    const all = this.cells.flatMap((letters, row) => letters.map((_, column) => /** @type {Cell} */ ([row, column])));
    return all.filter((cell) => this.has(cell));
  }

  /**
   * How far down and across the middle of a square or a hexagon is, in widths of one. It may lie off the board.
   * @param {Cell} cell
   * @returns {[number, number]}
   */
  centre([row, column]) {
    if (this.isSheared) return [HEX_BORDER + row * HEX_ROW, column + row / 2 - this.left];
    return this.isTurned ? [this.height - row - 0.5, this.width - column - 0.5] : [row + 0.5, column + 0.5];
  }

  /**
   * The letter in a cell of the whole board, if that cell was sent.
   * @param {Cell} cell
   */
  letter([row, column]) {
    return this.cells[row - this.board.corner[0]]?.[column - this.board.corner[1]];
  }

  /**
   * The grid's row and column for a cell of the whole board, or a hexagon's centre.
   * @param {Cell} cell
   * @returns {[number, number]}
   */
  spot([row, column]) {
    if (this.isSheared) return this.centre([row, column]);
    const [top, along] = [this.tops[row - this.board.corner[0]] ?? 0, column - this.board.corner[1]];
    const [y, x] = [top + Math.floor(along / this.width), along % this.width];
    return this.isTurned ? [1 + this.height - y, 1 + this.width - x] : [2 + y, 2 + x + this.margin];
  }

  /**
   * @template {HTMLElement} T
   * @param {T} element
   * @param {Cell} cell
   */
  place(element, cell) {
    Object.assign(element.dataset, { row: cell[0], column: cell[1] });
    return this.pin(element, cell);
  }

  /**
   * @template {HTMLElement} T
   * @param {T} element
   * @param {Cell} cell
   */
  pin(element, cell) {
    const [y, x] = this.spot(cell);
    const place = this.isSheared ? { "--y": y, "--x": x } : { "grid-area": `${y} / ${x}` };
    for (const [name, value] of Object.entries(place)) element.style.setProperty(name, String(value));
    return element;
  }

  /** Each label is where its row or column would have one more hexagon. Columns begin at the top, if all do. */
  hexLabels() {
    const [places, { row_labels, column_labels }] = [this.places(), this.board];
    const isTopWhole = places.every(([, column]) => this.has([0, column]));
    /** @type {(text: string, end: Cell | undefined, down: number, across: number) => HTMLElement[]} */
    const label = (text, end, down, across) =>
      end ? [this.pin(make("span", "label", text), [end[0] + down, end[1] + across])] : [];
    return [
      ...row_labels.flatMap((text, y) =>
        label(
          text,
          places.find(([row]) => row === y),
          0,
          -0.95,
        ),
      ),
      ...column_labels.flatMap((text, x) =>
        isTopWhole
          ? label(text, [0, x], -1.05, 0)
          : label(
              text,
              places.findLast(([, column]) => column === x),
              1.05,
              0,
            ),
      ),
    ];
  }

  labels() {
    if (this.isSheared) return this.hexLabels();
    const { style, corner, row_labels, column_labels } = this.board;
    /** @type {(text: string, className: string, area: string) => HTMLElement} */
    const label = (text, className, area) => {
      const element = make("span", `label ${className}`, text);
      element.style.gridArea = area;
      return element;
    };
    // Checkers has a number on each square instead.
    const rows = style === "checkers" ? [] : row_labels;
    const longest = Math.max(0, ...column_labels.map((text) => text.length));
    const every = longest > 3 || column_labels.length > MOST_COLUMN_LABELS ? 2 : 1;
    const columns = column_labels.map((text, x) => ((x + 1) % every === 0 ? text : ""));
    const bottom = 2 + this.height;
    const joins = [
      label(columns.at(-1) ?? "", "of-column echo", `${bottom} / 2`),
      label(columns[0] ?? "", "of-column echo", `${bottom} / ${3 + this.width}`),
    ];
    return [
      ...rows.map((text, y) => label(text, "of-row", `${this.spot([corner[0] + y, corner[1]])[0]} / 1`)),
      ...columns.map((text, x) => label(text, "of-column", `${bottom} / ${this.spot([corner[0], corner[1] + x])[1]}`)),
      ...(this.margin > 0 ? joins : []),
    ];
  }
}
