// The game's variations, and the review of a line: how it ended, and each mistake with the better move.

/** @import { Line } from "../state/game.js" */
/** @import { Scene } from "./page.js" */
import { button, find, make, once, refill } from "../dom.js";
import { isOver, lineOf, SEATS, shared } from "../state/game.js";
import { deletedLine } from "../state/playing.js";
import { reviewed } from "../state/review.js";
import { blame, counted, firstSeatsValue, isPuzzle, result, sideName, winningSeat } from "./words.js";

const MOST_MOVES_QUOTED = 8;
const MOST_SLIPS = 3;

/** @param {Scene} scene */
export function drawLines({ state, game, send }) {
  const rows = game.lines.map(({ moves }, line) => {
    const earlier = line === 0 ? [lineOf(game)] : game.lines.slice(0, line);
    const fork = Math.max(...earlier.map((other) => shared(moves, other.moves)));
    const quoted = moves.slice(line === 0 ? 0 : fork);
    const text = quoted.slice(0, MOST_MOVES_QUOTED).join(" ") + (quoted.length > MOST_MOVES_QUOTED ? " …" : "");
    // The main line is rejoined where it was left, and a variation is entered by its first move.
    const press = () => send({ type: "step", line, ply: line === 0 ? fork : fork + 1 });
    const name = button("line", press, make("b", "", line === 0 ? "Main line:" : `From ply ${fork + 1}:`), " ", text);
    name.dataset.key = String(line);
    const row = make("li", "", name);
    if (line === game.line) name.ariaCurrent = "true";
    if (line === game.line && line > 0) {
      const [promote, remove] = [once(() => send({ type: "promote line" })), once(() => send({ type: "delete line" }))];
      row.append(button("link", promote, "Make main"), button("link", remove, "Delete"));
    }
    return row;
  });
  const restore = button(
    "link",
    once(() => send({ type: "restore line" })),
    "Bring back the deleted line",
  );
  fill("lines", [...(rows.length > 1 ? rows : []), ...(deletedLine(state) ? [make("li", "", restore)] : [])]);
}

/**
 * Unlike the board's, each of these buttons is a stop for Tab.
 * @param {string} id
 * @param {HTMLElement[]} rows
 */
function fill(id, rows) {
  const list = find("ul", id);
  refill(list, rows);
  for (const each of list.querySelectorAll("button")) each.tabIndex = 0;
}

/** @param {Scene} scene */
export function drawReview(scene) {
  const { state, game, view, send } = scene;
  const number = reviewed(state) ?? -1;
  const line = game.lines[number];
  find("button", "ask-review").hidden = number === game.line || lineOf(game).moves.length === 0;
  const history = line?.history ?? [];
  const mistakes = [...history.keys()].filter((ply) => history[ply]?.mistake);
  const cost = (/** @type {number} */ ply) => history[ply]?.slip?.plies ?? 0;
  const slips = [...history.keys()]
    .filter(cost)
    .sort((a, b) => cost(b) - cost(a))
    .slice(0, MOST_SLIPS);
  const entry = (/** @type {number} */ ply) => {
    const press = () => send({ type: "mistake", line: number, ply });
    const row = button(
      cost(ply) ? "slip" : "mistake",
      press,
      make("b", "", `Ply ${ply}:`),
      " ",
      line ? blame(view, line, ply) : "",
    );
    row.dataset.key = String(ply);
    if (number === game.line && game.ply === ply - 1 && state.better.length > 0) row.ariaCurrent = "true";
    return make("li", "", row);
  };
  fill("mistakes", [...mistakes, ...slips].map(entry));
  // The review may be out of sight when a game ends, so the move that settled it is told under the board too.
  const changes = mistakes.filter((ply) => history[ply]?.mistake?.before.value !== history[ply]?.mistake?.after.value);
  const settling = isOver(lineOf(game), game.ply) ? (changes.at(-1) ?? mistakes.at(-1) ?? slips[0]) : undefined;
  fill("settled", settling === undefined ? [] : [entry(settling)]);
  const whose = number === game.line ? "" : number === 0 ? "Main line: " : "Another line: ";
  find("p", "summary").textContent = line && line.moves.length > 0 ? whose + summary(scene, line) : "";
}

/**
 * @param {Scene} scene
 * @param {Line} line
 */
function summary({ game, view }, line) {
  if (isPuzzle(view)) return isOver(line) ? `${result(view, line)}.` : "";
  const winner = winningSeat(line);
  const yours = game.opponent && winner !== undefined && (SEATS[winner] === game.opponent ? "You lost." : "You won!");
  const counts = [0, 1].map((seat) => line.history.filter((_, ply) => isMistakeBy(line, ply, seat)).length);
  const tally = counts.map(
    (count, seat) => `${sideName(view, seat)} made ${count ? counted(count, "mistake", "mistakes") : "no mistake"}`,
  );
  const [first, second] = [sideName(view, 0), sideName(view, 1)];
  const outset = { win: `won for ${first}`, draw: "a draw", loss: `won for ${second}` }[firstSeatsValue(line, 0)];
  const calm = `No move has changed the value: it was ${outset} from the start.`;
  const sentences = [
    isOver(line) && `${result(view, line)}.`,
    yours,
    counts.some(Boolean) ? `${tally.join("; ")}.` : calm,
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * @param {Line} line
 * @param {number} ply
 * @param {number} seat
 */
function isMistakeBy({ history }, ply, seat) {
  return Boolean(history[ply]?.mistake) && history[ply - 1]?.seat === seat;
}
