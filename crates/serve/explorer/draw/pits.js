// A board of holes and stores, as in Kalah. The game draws it for whoever is to move; here each player keeps their row.

/** @import { Board, Cell } from "../api.js" */
/** @import { Scene } from "./page.js" */
import { make } from "../dom.js";
import { lineOf } from "../state/game.js";
import { same } from "../state/paths.js";
import { isYourTurn } from "../state/state.js";
import { target } from "./targets.js";
import { sideName, sideNames } from "./words.js";

const MOST_SEEDS_DRAWN = 24;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * @param {Scene} scene
 * @param {Board} board
 */
export function drawPits(scene, board) {
  const { state, game, view } = scene;
  const [before, now] = [game.ply - 1, game.ply].map((ply) => lineOf(game).history[ply]?.seat);
  // Player 1 has the near row, whoever moved first, unless the board is turned.
  const [width, near] = [board.size[1], Number(game.turned !== (view.sides[0] === "player 2"))];
  /**
   * Where a cell goes that the game drew with this seat to move. The grid's rows are: the far player's name and marks,
   * the two rows of holes, and the near player's marks and name.
   * @type {(cell: Cell, seat: number | undefined) => Cell}
   */
  const spot = ([row, column], seat) => (seat === near ? [3 + row, 1 + column] : [4 - row, width - column]);

  // At the end the seeds that are left count for their owner, and so are shown in the store.
  const isSwept = lineOf(game).history[game.ply]?.finished;
  const total = (/** @type {number} */ row) =>
    board.numbers.reduce((sum, [[y], seeds]) => sum + (y === row ? seeds : 0), 0);
  const pits = board.numbers.map(([cell, held]) => {
    const [row, column] = spot(cell, now);
    const isStore = board.rows[cell[0]]?.[cell[1]] === "S";
    const seeds = !isSwept ? held : isStore ? total(cell[0]) : 0;
    const pit = make("div", `pit ${isStore ? "store" : "hole"}`, heap(seeds), make("b", "", String(seeds)));
    pit.dataset.side = sideNames(view)[row === 4 ? near : 1 - near];
    pit.classList.toggle("last", view.last !== null && same(spot(view.last.to, before), [row, column]));
    pit.style.gridArea = isStore ? `3 / ${column} / span 2` : `${row} / ${column}`;
    return pit;
  });
  const targets = (isYourTurn(state) ? view.options : []).flatMap((option) => {
    if (!option.route) return [];
    const [row, column] = spot(option.route.to, now);
    const element = target(scene, { cell: option.route.to, lifts: false, options: [option] });
    element.prepend(make("span", "label", option.move + (option.keeps_turn ? "↻" : "")));
    element.classList.toggle("far", row === 3);
    element.style.gridArea = `${row === 3 ? 2 : 4} / ${column} / span 2`;
    return [{ column, element }];
  });
  const names = [1 - near, near].map((seat, isNear) => {
    const name = make("span", "owner", isNear ? `${sideName(view, seat)} →` : `← ${sideName(view, seat)}`);
    name.dataset.side = sideNames(view)[seat];
    name.classList.toggle("near", isNear === 1);
    return name;
  });
  const buttons = targets.sort((a, b) => a.column - b.column).map(({ element }) => element);
  const grid = make("div", "grid pits", ...names, ...pits, ...buttons);
  grid.style.setProperty("--rows", "3");
  grid.style.setProperty("--columns", String(width));
  return grid;
}

/**
 * Seeds that spiral out from the middle, as in a sunflower.
 * @param {number} count
 */
function heap(count) {
  const drawn = Math.min(count, MOST_SEEDS_DRAWN);
  const seeds = Array.from({ length: drawn }, (_, at) => {
    const [radius, angle] = [drawn > 1 ? Math.sqrt((at + 0.5) / Math.max(drawn, 9)) : 0, at * GOLDEN_ANGLE];
    const seed = make("i", "");
    Object.assign(seed.style, {
      left: `${50 + 34 * radius * Math.cos(angle)}%`,
      top: `${50 + 34 * radius * Math.sin(angle)}%`,
    });
    return seed;
  });
  return make("span", "seeds", ...seeds);
}
