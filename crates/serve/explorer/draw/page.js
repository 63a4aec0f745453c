// Draws the whole page from the state.

/** @import { View } from "../api.js" */
/** @import { Game } from "../state/game.js" */
/** @import { State } from "../state/state.js" */
/** @import { Send } from "../main.js" */
import { button, find } from "../dom.js";
import { isYourTurn } from "../state/state.js";
import { drawBoard } from "./board.js";
import { drawChoices, drawPalette } from "./choices.js";
import { drawControls, drawTables } from "./controls.js";
import { drawOverview, drawSight } from "./overview.js";
import { drawMoves, drawRules, drawSliders, drawVerdict } from "./panel.js";
import { drawLines, drawReview } from "./review.js";
import { drawStrip } from "./strip.js";

/** @typedef {{ state: State, game: Game, view: View, send: Send }} Scene */

const SPOTS = { page: "problem", position: "refusal", move: "bad-move", setup: "bad-setup" };

/**
 * A part is left alone unless what it shows has changed, so that no button is swapped from under a finger.
 * @param {State} state
 * @param {State} before
 * @param {Send} send
 */
export function drawPage(state, before, send) {
  /** @param {(keyof State)[]} fields */
  const changed = (...fields) => fields.some((field) => state[field] !== before[field]);
  const { game, view } = state;
  const main = find("main", "game");
  main.hidden = !game;
  main.ariaBusy = String(state.wait !== null);
  main.classList.toggle("setting-up", state.setup !== null);
  drawTables(state);
  drawWaiting(state);
  if (game && view) {
    const scene = { state, game, view, send };
    const isAnother = changed("game", "view", "values") || isYourTurn(state) !== isYourTurn(before);
    document.title = `${view.game} · hindsolve`;
    drawControls(scene);
    if (isAnother || changed("setup", "isLive", "better")) drawVerdict(scene);
    if (isAnother || changed("setup", "path", "better")) drawBoard(scene, state.isMoveFresh && changed("view"));
    if (isAnother) drawOverview(scene);
    drawSight();
    if (isAnother || changed("choices")) drawChoices(scene);
    if (changed("setup")) drawPalette(scene);
    if (isAnother) for (const draw of [drawMoves, drawRules, drawSliders, drawLines]) draw(scene);
    if (isAnother || changed("toReview", "better")) for (const draw of [drawStrip, drawReview]) draw(scene);
    if (changed("view")) followUp(state, before);
  }
  if (changed("failure")) drawFailure(state, before, send);
}

/**
 * After a box's text has been taken, or a mistake chosen, the board is what one wants to see.
 * @param {State} state
 * @param {State} before
 */
function followUp(state, before) {
  const spot = before.wait?.spot;
  if (spot === "move") find("form", "move-form").reset();
  if ((spot === "move" || spot === "position") && state.draft === null) find("input", spot).blur();
  if (state.page !== before.page || spot === "move" || state.better.length > 0) {
    find("div", "verdict").scrollIntoView({ block: "nearest" });
  }
}

/** @param {State} state */
function drawWaiting({ wait, failure }) {
  const sign = find("div", "waiting");
  const isReply = wait !== null && wait.delay > 0;
  const late = failure && isReply ? "Trying the table's move again…" : "Still waiting for an answer…";
  const text = wait?.isLate ? late : isReply ? "The table is thinking…" : "Looking it up…";
  sign.hidden = !wait;
  sign.classList.toggle("after-a-pause", isReply);
  if (sign.textContent !== text) sign.textContent = text;
}

/**
 * @param {State} state
 * @param {State} before
 * @param {Send} send
 */
function drawFailure({ failure }, before, send) {
  for (const [spot, id] of Object.entries(SPOTS)) {
    const place = find("p", id);
    place.hidden = failure?.spot !== spot;
    const retry = failure?.retry ? [" ", button("link", () => send({ type: "retry" }), "Try again")] : [];
    place.replaceChildren(...(failure && !place.hidden ? [failure.text, ...retry] : []));
    if (!place.hidden && failure?.text !== before.failure?.text) place.scrollIntoView({ block: "nearest" });
  }
}
