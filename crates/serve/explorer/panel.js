// The words beside the board: the verdict, the list of moves, and the sliders of a very large board.

/** @import { Board, View } from "./api.js" */
import { find, make, refill } from "./dom.js";
import { counted, describe, inOrder, mover, valueAt, worth } from "./words.js";

const MOST_LISTED = 200;

/**
 * @param {View} view
 * @param {boolean} values
 */
export function drawVerdict(view, values) {
  const [side, other] = [mover(view, view.ply), mover(view, view.ply + 1)];
  const value = valueAt(view, view.ply, view.ply);
  const plies = view.history[view.ply]?.plies_to_end;
  const token = make("span", `token ${view.board?.style ?? ""} ${view.history[view.ply]?.to_move ?? ""}`);
  let parts;
  if (view.finished) {
    const result = { win: `${side} has won`, draw: "The game is drawn", loss: `${other} has won` }[value];
    parts = [make("strong", "", result)];
  } else {
    const distance = plies ? ` in ${counted(plies, "ply", "plies")}` : "";
    const outlook = { win: "wins", draw: "draws", loss: "loses" }[value] + distance;
    parts = [
      token,
      make("strong", "", `${side} to move`),
      " ",
      ...(values ? [make("span", `chip ${value}`, outlook)] : []),
    ];
  }
  find("div", "verdict").replaceChildren(...parts);
}

/**
 * @param {View} view
 * @param {boolean} values
 * @param {(move: string) => void} play
 */
export function drawMoves(view, values, play) {
  const { win, draw, loss } = view.counts;
  const total = win + draw + loss;
  const ordered = inOrder(view.options, values);
  const buttons = ordered.slice(0, MOST_LISTED).map((option) => {
    const button = make("button", `chip ${values ? option.value : ""}`, make("b", "", option.move));
    if (values) button.append(" ", make("span", "", worth(option)));
    if (values && typeof option.score === "number") button.title = `score ${option.score}`;
    button.setAttribute("aria-label", describe(option, values));
    Object.assign(button.dataset, { key: option.move, move: option.move });
    button.addEventListener("click", () => play(option.move));
    return button;
  });
  const list = find("div", "moves");
  refill(list, buttons);
  list.classList.toggle(
    "long-names",
    ordered.some((option) => describe(option, values).length > 19),
  );
  list.scrollTop = 0;

  const kinds = Object.entries({ winning: win, drawing: draw, losing: loss }).filter(([, count]) => count > 0);
  const tally = kinds.map(([kind, count]) => `${count.toLocaleString("en")} ${kind}`);
  find("span", "counts").textContent = values ? tally.join(" · ") : "";
  find("p", "legend").textContent = legend(view, values, total - buttons.length);
  find("p", "explanation").textContent = (values && view.explanation) || "";
  find("form", "move-form").hidden = total === buttons.length;
}

/**
 * @param {View} view
 * @param {boolean} values
 * @param {number} unlisted
 */
function legend(view, values, unlisted) {
  if (view.finished) return "The game is over.";
  const hasDistances = view.options.some((option) => option.plies_to_end !== null);
  const sentences = [
    unlisted > 0 && `${counted(unlisted, "more move is", "more moves are")} not listed.`,
    values && view.board && "W, D and L mark a win, draw or loss for the side to move.",
    values && hasDistances && "A number counts the plies to the end.",
    view.options.some((option) => option.route?.from) && "Click a piece to see where it can go.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * Shows a slider for each side of the board that was too long to send whole.
 * @param {Board | null} board
 */
export function drawSliders(board) {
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
