// The line on view, as a strip: who was winning after each move, and which moves were mistakes.

/** @import { Scene } from "./page.js" */
import { button, find, make, refill, reveal } from "../dom.js";
import { lineOf, shared } from "../state/game.js";
import { reviewed } from "../state/review.js";
import { blame, colourOf, firstSeatsValue, isPuzzle, sideName } from "./words.js";

/** @param {Scene} scene */
export function drawStrip({ state, game, view, send }) {
  const line = lineOf(game);
  const isGraded = reviewed(state) === game.line;
  const fork = shared(line.moves, game.lines[0]?.moves ?? []);
  const [win, loss] = isPuzzle(view) ? ["Solvable", "Lost"] : [0, 1].map((seat) => `${sideName(view, seat)} wins`);
  const lanes = { win: win ?? "", draw: "Draw", loss: loss ?? "" };
  const [first, second] = view.sides.map((name) => colourOf(view.board, name));
  const colours = { win: first || "accent", draw: "", loss: second || "second" };
  const steps = line.history.map((moment, ply) => {
    const [name, lane, mistake] = [
      line.moves[ply - 1] ?? "start",
      firstSeatsValue(line, ply),
      isGraded && moment.mistake,
    ];
    // A mistake leads to the position before it, and from there to the one after.
    const isShown = game.ply === ply - 1 && state.better.length > 0;
    const press = () => send({ type: mistake && !isShown ? "mistake" : "step", line: game.line, ply });
    const level = make("span", `level for-${lane}`);
    level.dataset.colour = colours[lane];
    const step = button("step", press, ...(isGraded ? [level] : []));
    step.append(make("span", "name", name, mistake ? "?" : ""));
    step.classList.toggle("turn", Boolean(mistake));
    step.classList.toggle("undone", ply > game.ply);
    step.classList.toggle("aside", ply > fork);
    if (ply === game.ply) step.setAttribute("aria-current", "step");
    const about = mistake ? blame(view, line, ply) : `${name}${isGraded ? `. ${lanes[lane]}.` : ""}`;
    step.title = ply === 0 ? `The ${about}` : `Ply ${ply}: ${about}`;
    step.setAttribute("aria-label", step.title);
    step.dataset.key = String(ply);
    return step;
  });

  const strip = find("div", "strip");
  const scrolled = strip.querySelector(".steps")?.scrollLeft ?? 0;
  const track = make("div", "steps", ...steps);
  const key = make("div", "lanes", ...Object.values(lanes).map((text) => make("span", "", text)));
  refill(strip, isGraded ? [key, track] : [track], "[aria-current]");
  strip.classList.toggle("bare", !isGraded);
  track.scrollLeft = scrolled;
  reveal(track, steps[game.ply] ?? null);
}
