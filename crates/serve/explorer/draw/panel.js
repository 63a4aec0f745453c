// The words around the board: the verdict, the rules, the list of moves, and the sliders of a very large board.

/** @import { Scene } from "./page.js" */
import { button, find, make, onceOrTapped, refill } from "../dom.js";
import { isOver, lineOf, whoMoves } from "../state/game.js";
import { eitherWay } from "../state/paths.js";
import { isPaused, isYourTurn } from "../state/state.js";
import {
  alternatives,
  capital,
  colourOf,
  counted,
  describe,
  inOrder,
  isPuzzle,
  result,
  sideName,
  sideNames,
  variants,
  worth,
} from "./words.js";

const MOST_LISTED = 200;

/** @param {Scene} scene */
export function drawVerdict(scene) {
  const { state, game, view } = scene;
  const line = lineOf(game);
  const moment = line.history[game.ply];
  /** @type {(Node | string)[]} */
  let parts = [make("strong", "", state.setup ? "Set up a position" : result(view, line))];
  const isGoingOn = moment && !state.setup && !isOver(line, game.ply);
  if (isGoingOn && isPuzzle(view)) {
    const length = moment.plies_to_end ? ` in ${counted(moment.plies_to_end, "move", "moves")}` : "";
    const outlook = make("span", `chip ${moment.value}`, moment.value === "win" ? `solvable${length}` : "not solvable");
    parts = [make("strong", "", "Your move"), " ", ...(state.values ? [outlook] : [])];
  } else if (isGoingOn) {
    const token = make("span", `token ${view.board?.style ?? ""}`);
    token.dataset.side = sideNames(view)[moment.seat];
    token.dataset.colour = colourOf(view.board, view.sides[moment.seat]);
    const who = game.opponent ? ` (${whoMoves(game) === "table" ? "the table" : "you"})` : "";
    const again = line.history[game.ply - 1]?.seat === moment.seat ? " again" : "";
    const distance = moment.plies_to_end ? ` in ${counted(moment.plies_to_end, "ply", "plies")}` : "";
    const extent = typeof moment.margin !== "number" ? distance : moment.margin ? ` by ${Math.abs(moment.margin)}` : "";
    const outlook = make(
      "span",
      `chip ${moment.value}`,
      { win: "wins", draw: "draws", loss: "loses" }[moment.value] + extent,
    );
    const turn = make("strong", "", `${sideName(view, moment.seat)}${who} to move${again}`);
    parts = [token, turn, " ", ...(state.values ? [outlook] : [])];
  }
  find("div", "verdict").replaceChildren(...parts);
  find("p", "remark").textContent = remarks(scene).filter(Boolean).join(" ");
}

/**
 * The line under the verdict.
 * @param {Scene} scene
 */
function remarks({ state, game, view }) {
  if (state.setup) return ["Choose a piece and click squares, or drag pieces about and off the board."];
  const line = lineOf(game);
  return [
    view.remark && `${capital(view.remark.text)}.`,
    line.history[game.ply]?.occurrence === 2 && "This position has come up twice; a third time is a draw.",
    state.better.length > 0 && `Better than ${line.moves[game.ply]} is ${alternatives(state.better)}.`,
    isPaused(state) && "The table waits while you look back. Click the board to let it move.",
  ];
}

/** @param {Scene} scene */
export function drawRules({ state, view }) {
  const { isMisere, isCylinder } = variants(view);
  const isOfLines = ["discs", "marks"].includes(view.board?.style ?? "");
  const badges = [
    isMisere && `Misère: ${isOfLines ? "a line" : "the last move"} loses`,
    isCylinder && "Cylinder: the left and right edges join",
  ];
  find("p", "variants").replaceChildren(...badges.flatMap((text) => (text ? [make("span", "", text)] : [])));
  const [strategy, explanation] = [view.strategy, view.explanation].map((text) => (state.values && text) || "");
  find("div", "rules").replaceChildren(...(view.rules?.split("\n") ?? []).map((sentence) => make("p", "", sentence)));
  find("p", "strategy").textContent = strategy || explanation || "";
  find("p", "explanation").textContent = (strategy && explanation) || "";
  find("details", "why").hidden = !(strategy && explanation);
  find("section", "guide").hidden = !(view.rules || strategy || explanation);
}

/** @param {Scene} scene */
export function drawMoves(scene) {
  const { state, game, view, send } = scene;
  const { values } = state;
  const isGoingOn = !isOver(lineOf(game), game.ply);
  const { win, draw, loss } = isGoingOn ? view.counts : { win: 0, draw: 0, loss: 0 };
  const ordered = isGoingOn ? inOrder(view.options, values).slice(0, MOST_LISTED) : [];
  const buttons = ordered.map((option) => {
    const press = onceOrTapped(() => send({ type: "move", move: option.move, by: "pointer" }));
    const element = button(`chip ${values ? option.value : ""}`, press, make("b", "", option.move));
    element.classList.toggle("again", option.keeps_turn === true && !isPuzzle(view));
    if (values) element.append(" ", make("span", "", worth(option)));
    if (values && typeof option.score === "number") element.title = `score ${option.score}`;
    element.setAttribute("aria-label", describe(view, option, values));
    element.ariaDisabled = String(!isYourTurn(state));
    Object.assign(element.dataset, { key: option.move, move: option.move });
    return element;
  });
  const list = find("div", "moves");
  refill(list, buttons);
  const hasLongNames = ordered.some((option) => `${option.move} ${values ? worth(option) : ""}`.length > 16);
  list.classList.toggle("long-names", hasLongNames);
  list.scrollTop = 0;

  const kinds = Object.entries({ winning: win, drawing: draw, losing: loss }).filter(([, count]) => count > 0);
  const tally = kinds.map(([kind, count]) => `${count.toLocaleString("en")} ${kind}`);
  const unlisted = win + draw + loss - buttons.length;
  find("span", "counts").textContent = values ? tally.join(" · ") : "";
  find("p", "legend").textContent = isGoingOn ? legend(scene, unlisted) : "The game is over.";
  find("form", "move-form").hidden = unlisted === 0;
}

/**
 * @param {Scene} scene
 * @param {number} unlisted
 */
function legend({ state: { values }, view }, unlisted) {
  const { options, board } = view;
  const isLaid = eitherWay(view).length > options.length;
  const hasMargins = options.some(({ margin }) => typeof margin === "number");
  const hasDistances = !hasMargins && options.some((option) => option.plies_to_end !== null);
  const marks = hasMargins ? "A number is the final margin" : "W, D and L mark a win, draw or loss";
  const sentences = [
    unlisted > 0 && `${counted(unlisted, "more move is", "more moves are")} not listed.`,
    values && board && `${marks} for the side to move.`,
    values && hasDistances && "A number counts the plies to the end.",
    !isPuzzle(view) && options.some((option) => option.keeps_turn) && "↻ marks a move that keeps the turn.",
    isLaid && "Click one cell and then the other, or drag across both.",
    !isLaid && options.some((option) => option.route?.from) && "Drag a piece, or click it to see where it can go.",
    board?.style === "heaps" && "A click takes that counter and all those after it.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * Shows a slider for each side of the board that was too long to send whole.
 * @param {Scene} scene
 */
export function drawSliders({ view: { board } }) {
  const sides = /** @type {const} */ ([
    [0, "rows", board?.rows.length ?? 0, board?.row_labels],
    [1, "columns", [...(board?.rows[0] ?? "")].length, board?.column_labels],
  ]);
  let isAnyShown = false;
  for (const [axis, name, shown, labels] of sides) {
    const [slider, size, start] = [find("input", name), board?.size[axis] ?? 0, board?.corner[axis] ?? 0];
    slider.max = String(size - shown);
    slider.value = String(start);
    const [first, last] = [labels?.at(0) ?? start + 1, labels?.at(-1) ?? start + shown];
    slider.previousElementSibling?.replaceChildren(`${name} ${first} to ${last} of ${size}`);
    slider.parentElement?.toggleAttribute("hidden", shown === size);
    isAnyShown ||= shown < size;
  }
  find("div", "sliders").hidden = !isAnyShown;
}
