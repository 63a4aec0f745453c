// Rows of pieces to choose from: what a pawn becomes, and what a position is set up with.

/** @import { Board } from "../api.js" */
/** @import { Scene } from "./page.js" */
import { button, find, make, once, refill } from "../dom.js";
import { EMPTY } from "../state/setup.js";
import { isYourTurn } from "../state/state.js";
import { picture } from "./board.js";
import { capital, describe, worth } from "./words.js";

/** @type {Record<string, string | undefined>} */
const CHESSMEN = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

/**
 * @param {Board} board
 * @param {string} letter
 */
function pieceName({ style }, letter) {
  const lower = letter.toLowerCase();
  if (style === "chess") return `${letter === lower ? "black" : "white"} ${CHESSMEN[lower]}`;
  if (style === "checkers") return `${lower === "b" ? "black" : "white"} ${letter === lower ? "man" : "king"}`;
  return letter === "%" ? "block" : letter;
}

/**
 * @param {Board} board
 * @param {string} letter
 */
function sample(board, letter) {
  const style = board.style === "hexagons" ? "squares" : board.style;
  return make("span", `sample ${style}`, make("span", "cell", ...picture(board, letter)));
}

/**
 * Asks which is meant of several moves between the same cells, or else offers those that have no cells, such as a pass.
 * @param {Scene} scene
 */
export function drawChoices({ state, view, send }) {
  const { board } = view;
  const isAsking = state.choices.length > 0;
  const hasPasses = Boolean(board?.sides.length) && isYourTurn(state);
  // The strongest piece comes first, whatever the values are.
  const strength = (piece = "") => Object.keys(CHESSMEN).indexOf(piece.toLowerCase());
  const options = view.options.filter(({ move, route }) =>
    isAsking ? state.choices.includes(move) : hasPasses && !route,
  );
  options.sort((a, b) => strength(a.piece) - strength(b.piece) || a.move.localeCompare(b.move));
  const buttons = options.map((option) => {
    const { move } = option;
    const piece = board?.style === "chess" ? option.piece : move.match(/=([^.])$/)?.[1];
    const press = once(() => send({ type: "move", move, by: "pointer" }));
    const face =
      board && piece
        ? [sample(board, piece), state.values ? worth(option) : ""]
        : [describe(view, option, state.values)];
    const element = button(`chip ${state.values ? option.value : ""}`, press, ...face);
    if (board && piece) element.title = capital(pieceName(board, piece)) + (state.values ? `: ${worth(option)}` : "");
    if (piece) element.setAttribute("aria-label", element.title);
    element.classList.toggle("better", state.better.includes(move));
    element.dataset.move = move;
    return element;
  });
  const choices = find("div", "choices");
  const hadFocus = choices.contains(document.activeElement);
  const question = { chess: "Promote to", checkers: "Which way?" }[String(board?.style)] ?? "Which move?";
  refill(choices, [...(isAsking ? [make("span", "", question)] : []), ...buttons]);
  choices.hidden = buttons.length === 0;
  const onBoard = find("div", "board").querySelector("button[tabindex='0']");
  if (isAsking) buttons[0]?.focus();
  else if (hadFocus && onBoard instanceof HTMLElement) onBoard.focus();
}

/** @param {Scene} scene */
export function drawPalette({ state, view, send }) {
  const { board } = view;
  if (!board) return;
  const buttons = [...view.pieces, EMPTY].map((letter) => {
    const element = button(
      "",
      () => send({ type: "brush", letter }),
      letter === EMPTY ? "Erase" : sample(board, letter),
    );
    element.title = letter === EMPTY ? "Erase" : capital(pieceName(board, letter));
    element.setAttribute("aria-label", element.title);
    element.ariaPressed = String(letter === state.setup?.brush);
    element.dataset.key = letter;
    return element;
  });
  refill(find("div", "palette"), buttons, "[aria-pressed='true']");
}
