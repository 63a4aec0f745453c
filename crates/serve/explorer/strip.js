// The game so far, as a strip: who was winning after each move, and which moves changed that.

/** @import { View } from "./api.js" */
import { find, make, refill, reveal } from "./dom.js";
import { mover, sides, valueAt } from "./words.js";

const MOST_TURNS_TOLD = 3;

/**
 * @param {View} view
 * @param {boolean} values
 * @param {(ply: number) => void} goTo
 */
export function drawStrip(view, values, goTo) {
  const [first, second] = sides(view);
  const lanes = { win: `${first} wins`, draw: "Draw", loss: `${second} wins` };
  const turns = view.moves.map((_, before) => (values ? turn(view, before) : ""));
  const steps = view.history.map((_, ply) => {
    const [name, lane, change] = [view.moves[ply - 1] ?? "start", valueAt(view, ply, 0), turns[ply - 1]];
    const button = make("button", "step", ...(values ? [make("span", `level for-${lane}`)] : []));
    button.append(make("span", "name", name, change ? "?" : ""));
    button.classList.toggle("turn", Boolean(change));
    button.classList.toggle("undone", ply > view.ply);
    if (ply === view.ply) button.setAttribute("aria-current", "step");
    button.title = change || `${ply === 0 ? "The start" : `Ply ${ply}: ${name}`}${values ? `. ${lanes[lane]}.` : ""}`;
    button.setAttribute("aria-label", button.title);
    button.dataset.key = String(ply);
    button.addEventListener("click", () => goTo(ply));
    return button;
  });

  const strip = find("div", "strip");
  const scrolled = strip.querySelector(".steps")?.scrollLeft ?? 0;
  const track = make("div", "steps", ...steps);
  const key = make("div", "lanes", ...Object.values(lanes).map((text) => make("span", "", text)));
  refill(strip, values ? [key, track] : [track], "[aria-current]");
  strip.classList.toggle("bare", !values);
  track.scrollLeft = scrolled;
  reveal(track, steps[view.ply] ?? null);

  const told = turns.filter(Boolean);
  const calm = values && view.moves.length > 0 ? "No move has changed the value." : "";
  const earlier = told.length > MOST_TURNS_TOLD ? "… " : "";
  find("p", "turns").textContent = earlier + (told.slice(-MOST_TURNS_TOLD).join(" ") || calm);
}

/**
 * A sentence on the move made after `before` plies if it changed the value, and else nothing.
 * @param {View} view
 * @param {number} before
 */
function turn(view, before) {
  const [had, left] = [valueAt(view, before, before), valueAt(view, before + 1, before)];
  if (had === left) return "";
  return `Ply ${before + 1}: ${mover(view, before)} played ${view.moves[before]}, turning a ${had} into a ${left}.`;
}
