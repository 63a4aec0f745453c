// Sets each button, menu and box to what the state says, so that none can disagree with the board.

/** @import { State } from "../state/state.js" */
/** @import { Scene } from "./page.js" */
import { find } from "../dom.js";
import { neighbour, SEATS, whoMoves } from "../state/game.js";
import { LEVELS } from "../state/levels.js";
import { earlierGame } from "../state/opening.js";
import { canSetUp } from "../state/setup.js";
import { isOpening, isPaused } from "../state/state.js";
import { canTurn } from "./layout.js";
import { capital, isPuzzle, seatsInOrder, sideName, sideNames } from "./words.js";

/**
 * @param {string} id
 * @param {[text: string, value: string][]} entries
 * @param {string} chosen
 */
function drawMenu(id, entries, chosen) {
  const menu = find("select", id);
  const isSame = String([...menu.options].map(({ text, value }) => [text, value])) === String(entries);
  if (!isSame) menu.replaceChildren(...entries.map(([text, value]) => new Option(text, value)));
  if (menu.value !== chosen && (!isSame || !menu.dataset.browsing)) menu.value = chosen;
}

/** @param {State} state */
export function drawTables({ tables, game, wait }) {
  /** @type {[string, string][]} */
  const entries = tables.map(({ name, game = "", error }) => {
    const isConnectFour = game.startsWith("connect:") && !game.includes(",k=");
    // A phone has room for about sixteen letters, and the board's size must be among them.
    const title = name.startsWith("connect-")
      ? `Connect Four ${name.slice("connect-".length)}`
      : `Connect Four (${name})`;
    return [error ? `${name} (damaged)` : isConnectFour ? title : name, name];
  });
  drawMenu("tables", entries, wait?.table ?? game?.table ?? "");
}

/** @param {Scene} scene */
export function drawControls({ state, game, view }) {
  /** @type {(value: (seat: 0 | 1) => string) => [string, string][]} */
  const sides = (value) => seatsInOrder(view).map((seat) => [sideName(view, seat), value(seat)]);
  const named = sides((seat) => sideNames(view)[seat]);
  drawMenu("opponent", [["neither side", ""], ...sides((seat) => SEATS[seat])], game.opponent);
  drawMenu(
    "level",
    Object.keys(LEVELS).map((level) => [capital(level), level]),
    state.level,
  );
  drawMenu("winner", [["either side", ""], ...named], state.winner);
  drawMenu("to-move", named, state.setup?.toMove ?? "");
  find("select", "opponent").disabled = isOpening(state);
  for (const id of ["opponent-label", "level-label"]) find("label", id).hidden = isPuzzle(view);
  find("div", "turn-key").hidden = !canTurn(view.board);
  find("div", "digit-keys").hidden = !view.options.some(({ move }) => /^\d$/.test(move));
  find("label", "winner-label").hidden = view.has_start;
  // In these games the pieces on the board tell whose turn it is.
  find("label", "to-move-label").hidden = isPuzzle(view) || ["discs", "marks"].includes(view.board?.style ?? "");
  find("input", "values").checked = state.values;
  const [position, text] = [find("input", "position"), state.draft ?? view.position];
  if (position.value !== text) position.value = text;

  const enabled = {
    undo: neighbour(game, -1) !== undefined,
    redo: neighbour(game, 1) !== undefined,
    best: whoMoves(game) === "you" || isPaused(state),
  };
  for (const [id, isEnabled] of Object.entries(enabled)) find("button", id).ariaDisabled = String(!isEnabled);
  const [best, label] = [find("button", "best"), isPaused(state) ? "Table's move" : "Best move"];
  if (best.textContent !== label) best.textContent = label;
  const shown = {
    again: game.from !== "",
    swap: game.opponent !== "",
    turn: canTurn(view.board),
    "set-up": canSetUp(view),
    previous: earlierGame(state) !== undefined,
  };
  for (const [id, isShown] of Object.entries(shown)) find("button", id).hidden = !isShown;
}
