// Draws a board as a grid of pictures, with a button laid over each cell that can be clicked.

/** @import { Board, Cell } from "../api.js" */
/** @import { Scene } from "./page.js" */
import { drawing, find, make, refill, reveal } from "../dom.js";
import { isOver, lineOf, whoMoves } from "../state/game.js";
import { among, same } from "../state/paths.js";
import { bands, dominoes, piece } from "./cells.js";
import { Layout } from "./layout.js";
import { drawPits } from "./pits.js";
import { setupTargets, targets } from "./targets.js";
import { variants } from "./words.js";

const DOTS_PARTS = ["dot", "across", "up", "box"];

/**
 * @param {Scene} scene
 * @param {boolean} isAnimated Whether the last move has only now been made.
 */
export function drawBoard(scene, isAnimated) {
  const { state, game, view } = scene;
  const { board } = view;
  const frame = find("div", "board");
  // Heaps shrink, and the buttons below them must not slide away from under the pointer.
  frame.style.minHeight = board?.style === "heaps" && game.ply > 0 ? `${frame.offsetHeight}px` : "";
  if (!board) return refill(frame, [named(make("p", "plain", view.position), view.position)]);

  const isPause = state.isLive && whoMoves(game) === "table";
  const show = (/** @type {HTMLElement} */ grid) =>
    refill(frame, [named(grid, view.position)], ".better, .best", isPause);
  if (board.style === "pits") return show(drawPits(scene, board));

  const { isCylinder, isMisere } = variants(view);
  const layout = new Layout(board, state.setup?.rows ?? hopped(board, state.path), {
    isTurned: game.turned,
    isCylinder,
  });
  const drawn = cells(board, layout);
  if (!state.setup) for (const [cell, element] of drawn) annotate(scene, layout, cell, element, isAnimated);
  const grid = make("div", `grid ${board.style}`, ...layout.labels(), ...drawn.map(([, element]) => element));
  if (isCylinder) grid.append(...echoes(drawn, layout));
  if (board.sides.length > 0) {
    const { covered, element } = dominoes(layout, state.setup ? [] : lineOf(game).history.slice(0, game.ply + 1));
    for (const [cell, { classList }] of drawn) classList.toggle("covered", among(covered, cell));
    grid.prepend(bands(layout));
    grid.append(element);
  }
  grid.append(...(state.setup ? setupTargets(scene, layout) : targets(scene, layout)));
  grid.classList.toggle("cylinder", isCylinder);
  grid.classList.toggle(
    "unrouted",
    board.style === "letters" && !view.last && !view.options.some(({ route }) => route),
  );
  grid.classList.toggle("misere", isMisere);
  grid.classList.toggle("over", !state.setup && isOver(lineOf(game), game.ply));
  grid.style.setProperty("--rows", String(layout.height));
  grid.style.setProperty("--columns", String(layout.width + 2 * layout.margin));
  grid.style.setProperty("--boxes-up", String(layout.height >> 1));
  grid.style.setProperty("--boxes-across", String(layout.width >> 1));
  grid.dataset.mover = view.sides[lineOf(game).history[game.ply]?.seat ?? 0] ?? "";
  show(grid);
  // A bar may have been bitten back to far from where it was scrolled to.
  const edge = grid.querySelector(".cell.last") ?? (board.style === "chocolate" ? grid.querySelector(".cell") : null);
  reveal(frame, grid.querySelector(".better") ?? grid.querySelector(".best:not(.poison)") ?? edge);
}

/**
 * @param {HTMLElement} board
 * @param {string} position What a screen reader calls it.
 */
function named(board, position) {
  return Object.assign(board, { role: "group", ariaLabel: position });
}

/**
 * The letters with the piece in hand moved to the last of its hops so far.
 * @param {Board} board
 * @param {Cell[]} path
 */
function hopped({ rows, corner }, path) {
  const letters = rows.map((row) => [...row]);
  const [from, to] = [path.at(0), path.at(-1)];
  const [source, target] = [from, to].map((cell) => cell && letters[cell[0] - corner[0]]);
  if (from && to && source && target) {
    [source[from[1] - corner[1]], target[to[1] - corner[1]]] = [".", source[from[1] - corner[1]] ?? "."];
  }
  return letters.map((row) => row.join(""));
}

/**
 * @param {Board} board
 * @param {Layout} layout
 * @returns {[Cell, HTMLElement][]}
 */
function cells(board, layout) {
  let squares = 0;
  return layout.cells.flatMap((letters, y) =>
    letters.map((letter, x) => {
      /** @type {Cell} */
      const cell = [board.corner[0] + y, board.corner[1] + x];
      const element = layout.place(make("div", "cell", ...picture(board, letter)), cell);
      element.classList.toggle("marked", among(board.marked, cell));
      element.dataset.letter = letter;
      const number = board.numbers.find(([numbered]) => same(numbered, cell))?.[1];
      if (number !== undefined) element.replaceChildren(make("span", "piece", String(number)));
      if (board.style === "dots") element.dataset.part = DOTS_PARTS[(cell[0] % 2) * 2 + (cell[1] % 2)];
      element.classList.toggle("dark", (cell[0] + cell[1]) % 2 === 1);
      if (board.style === "checkers" && letter !== " ") element.dataset.number = String((squares += 1));
      return /** @type {[Cell, HTMLElement]} */ ([cell, element]);
    }),
  );
}

/**
 * Shows on a cell what has just happened there: the last move, what it took, a check or a line.
 * @param {Scene} scene
 * @param {Layout} layout
 * @param {Cell} cell
 * @param {HTMLElement} element
 * @param {boolean} isAnimated
 */
function annotate({ state, view }, layout, cell, element, isAnimated) {
  const { corner, previous } = layout.board;
  const { last } = view;
  element.classList.toggle("picked", among(state.path, cell));
  element.classList.toggle("left", same(cell, last?.from) || among(last?.via, cell));
  element.classList.toggle("remarked", among(view.remark?.cells, cell));
  const was = [...(previous?.[cell[0] - corner[0]] ?? "")][cell[1] - corner[1]];
  if (was && !element.hasChildNodes() && !same(cell, last?.from) && !among(state.path, cell)) {
    const gone = picture(layout.board, was);
    if (gone.length > 0) element.append(make("span", "gone", ...gone));
  }
  // A game that does not say where its moves land still shows which cells were filled.
  if (!last && layout.board.style === "letters")
    element.classList.toggle("last", was === "." && layout.letter(cell) !== ".");
  if (last && same(cell, last.to)) {
    const [[y, x], [fromY, fromX]] = [layout.spot(cell), layout.spot(last.from ?? cell)];
    element.classList.add("last", isAnimated ? "arriving" : "still");
    element.style.setProperty("--down", String(y - (layout.board.style === "discs" ? 1 : fromY)));
    element.style.setProperty("--across", String(x - fromX));
  }
}

/**
 * Each edge of a cylinder again, faintly, beside the other edge.
 * @param {[Cell, HTMLElement][]} drawn
 * @param {Layout} layout
 */
function echoes(drawn, layout) {
  const columns = new Map([
    [0, 3 + layout.width],
    [layout.width - 1, 2],
  ]);
  return drawn.flatMap(([cell, element]) => {
    if (!columns.has(cell[1])) return [];
    const echo = make("div", "cell echo", ...picture(layout.board, element.dataset.letter ?? "."));
    echo.classList.toggle("remarked", element.classList.contains("remarked"));
    echo.style.gridArea = `${layout.spot(cell)[0]} / ${columns.get(cell[1])}`;
    const column = () => echo.parentElement?.querySelector(`.target:not(.square)[data-column="${cell[1]}"]`);
    echo.addEventListener("click", (event) => column()?.dispatchEvent(new PointerEvent("click", event)));
    return [echo];
  });
}

/**
 * @param {Board} board
 * @param {string} letter
 * @returns {Node[]}
 */
export function picture(board, letter) {
  if (letter === "." || letter === " ") return [];
  const lower = letter.toLowerCase();
  switch (board.style) {
    case "squares":
    case "hexagons":
      return [piece(board, letter)];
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
    case "dots":
      return [make("span", "piece", /\w/.test(letter) ? letter : "")];
    default:
      return [make("span", "piece", letter)];
  }
}
