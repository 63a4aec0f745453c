// Rows of pieces to choose from: what a pawn becomes, and what a position is set up with.

/** @import { Board } from "../api.js" */
/** @import { Scene } from "./page.js" */
import { button, find, make, once, refill } from "../dom.js";
import { EMPTY } from "../state/setup.js";
import { picture } from "./board.js";
import { capital, describe, worth } from "./words.js";

/** @type {Record<string, string | undefined>} */
const CHESSMEN = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };

/**
 * @param {Board["style"]} style
 * @param {string} letter
 */
function pieceName(style, letter) {
  const lower = letter.toLowerCase();
  if (style === "chess") return `${letter === lower ? "black" : "white"} ${CHESSMEN[lower]}`;
  if (style === "checkers") return `${lower === "b" ? "black" : "white"} ${letter === lower ? "man" : "king"}`;
  return letter;
}

/**
 * @param {Board["style"]} style
 * @param {string} letter
 */
function sample(style, letter) {
  return make("span", `sample ${style}`, make("span", "cell", ...picture(style, letter)));
}

/**
 * Asks which is meant of several moves between the same cells.
 * @param {Scene} scene
 */
export function drawChoices({ state, view, send }) {
  const style = view.board?.style ?? "letters";
  // The strongest piece comes first, whatever the values are.
  const strength = (piece = "") => Object.keys(CHESSMEN).indexOf(piece.toLowerCase());
  const options = view.options.filter(({ move }) => state.choices.includes(move));
  options.sort((a, b) => strength(a.piece) - strength(b.piece) || a.move.localeCompare(b.move));
  const buttons = options.map((option) => {
    const { move, piece } = option;
    const press = once(() => send({ type: "move", move, by: "pointer" }));
    const face = piece ? [sample(style, piece), state.values ? worth(option) : ""] : [describe(option, state.values)];
    const element = button(`chip ${state.values ? option.value : ""}`, press, ...face);
    if (piece) element.title = capital(pieceName(style, piece)) + (state.values ? `: ${worth(option)}` : "");
    if (piece) element.setAttribute("aria-label", element.title);
    element.classList.toggle("better", state.better.includes(move));
    element.dataset.move = move;
    return element;
  });
  const choices = find("div", "choices");
  const hadFocus = choices.contains(document.activeElement);
  refill(
    choices,
    buttons.length > 0 ? [make("span", "", options[0]?.piece ? "Promote to" : "Which way?"), ...buttons] : [],
  );
  choices.hidden = buttons.length === 0;
  (buttons[0] ?? (hadFocus ? find("div", "board").querySelector("button[tabindex='0']") : null))?.focus();
}

/** @param {Scene} scene */
export function drawPalette({ state, view, send }) {
  const style = view.board?.style ?? "letters";
  const buttons = [...view.pieces, EMPTY].map((letter) => {
    const element = button(
      "",
      () => send({ type: "brush", letter }),
      letter === EMPTY ? "Erase" : sample(style, letter),
    );
    element.title = letter === EMPTY ? "Erase" : capital(pieceName(style, letter));
    element.setAttribute("aria-label", element.title);
    element.ariaPressed = String(letter === state.setup?.brush);
    element.dataset.key = letter;
    return element;
  });
  refill(find("div", "palette"), buttons, "[aria-pressed='true']");
}
