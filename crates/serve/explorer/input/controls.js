// Buttons, menus and boxes. They only send actions: what they show is drawn from the state.

/** @import { Opponent } from "../state/game.js" */
/** @import { Action, State } from "../state/state.js" */
/** @import { Send } from "../main.js" */
import { find, once } from "../dom.js";
import { levelOf } from "../state/levels.js";
import { steerByArrows, takesText } from "./keys.js";

/** @type {Record<string, Action>} */
const BUTTONS = {
  undo: { type: "undo" },
  redo: { type: "redo" },
  turn: { type: "turn" },
  "ask-review": { type: "review" },
  clear: { type: "clear" },
};

/**
 * A second click on one of these would undo the first, or bury the game that it put aside.
 * @type {Record<string, Action>}
 */
const SINGLE_BUTTONS = {
  restart: { type: "new game" },
  again: { type: "restart" },
  swap: { type: "swap sides" },
  previous: { type: "previous game" },
  "set-up": { type: "set up" },
  cancel: { type: "cancel" },
  done: { type: "done" },
};

/**
 * Arrows and letters run through a closed menu, and each fires a change. Such a choice counts only on Enter, or on
 * leaving the menu; Escape drops it.
 * @param {string} id
 * @param {(value: string) => void} choose
 * @param {() => void} redraw
 */
function onChoice(id, choose, redraw) {
  const menu = find("select", id);
  let [isKeyAtWork, isByMouse] = [false, false];
  /** @param {boolean} isChosen */
  const settle = (isChosen) => {
    delete menu.dataset.browsing;
    if (isChosen) choose(menu.value);
    else redraw();
  };
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    isByMouse = false;
    if (menu.dataset.browsing && ["Enter", "Escape"].includes(event.key)) {
      event.preventDefault();
      settle(event.key === "Enter");
    }
    // An open menu takes these for itself.
    isKeyAtWork = !["Enter", " ", "Tab"].includes(event.key) && !event.altKey;
  };
  menu.addEventListener("keydown", onKey);
  menu.addEventListener("keyup", () => (isKeyAtWork = false));
  menu.addEventListener("pointerdown", () => ([isKeyAtWork, isByMouse] = [false, true]));
  menu.addEventListener("blur", () => {
    isKeyAtWork = false;
    if (menu.dataset.browsing) settle(true);
  });
  menu.addEventListener("change", () => {
    if (isKeyAtWork) return void (menu.dataset.browsing = "true");
    settle(true);
    // Or the next space would open the menu again, and not play a move.
    if (isByMouse) menu.blur();
  });
}

/**
 * @param {string} id
 * @param {(text: string) => void} submit
 */
function onSubmit(id, submit) {
  find("form", `${id}-form`).addEventListener("submit", (event) => {
    event.preventDefault();
    submit(find("input", id).value);
  });
}

/**
 * @param {Send} send
 * @param {() => State} current
 */
export function listenToControls(send, current) {
  for (const [id, action] of Object.entries(BUTTONS)) find("button", id).addEventListener("click", () => send(action));
  for (const [id, action] of Object.entries(SINGLE_BUTTONS)) {
    find("button", id).addEventListener(
      "click",
      once(() => send(action)),
    );
  }
  // Best move may be clicked quickly to play a game out, but not past the table's reply.
  find("button", "best").addEventListener("click", ({ detail }) => {
    if (detail < 2 || !current().game?.opponent) send({ type: "best", by: "pointer" });
  });
  for (const id of ["board", "choices", "moves", "strip", "palette"]) steerByArrows(find("div", id));
  // A click must not leave the focus on a button, where space and the arrows would stop meaning moves.
  addEventListener("mousedown", (event) => {
    if (!(event.target instanceof Element) || !event.target.closest("button")) return;
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });

  const redraw = () => send({ type: "draft", text: current().draft });
  onChoice("tables", (table) => send({ type: "table", table }), redraw);
  onChoice("opponent", (side) => send({ type: "opponent", opponent: /** @type {Opponent} */ (side) }), redraw);
  onChoice("level", (name) => send({ type: "level", level: levelOf(name) }), redraw);
  onChoice("winner", (winner) => send({ type: "winner", winner }), redraw);
  onChoice("to-move", (side) => send({ type: "to move", side }), redraw);

  const values = find("input", "values");
  values.addEventListener("change", () => {
    send({ type: "values", values: values.checked });
    if (!values.matches(":focus-visible")) values.blur();
  });
  const [rows, columns] = [find("input", "rows"), find("input", "columns")];
  for (const slider of [rows, columns]) {
    slider.addEventListener("change", () => send({ type: "pan", corner: [rows.valueAsNumber, columns.valueAsNumber] }));
  }

  const position = find("input", "position");
  position.addEventListener("focus", () => current().draft === null && position.select());
  position.addEventListener("input", () => send({ type: "draft", text: position.value }));
  position.addEventListener("blur", () => position.value.trim() || send({ type: "draft", text: null }));
  position.addEventListener("keydown", ({ key }) => key === "Escape" && send({ type: "draft", text: null }));
  onSubmit("position", (text) => send({ type: "paste", text }));
  onSubmit("move", (text) => send({ type: "move", move: text.trim(), by: "name" }));
  addEventListener("paste", (event) => {
    if (!takesText(event.target)) send({ type: "paste", text: event.clipboardData?.getData("text") ?? "" });
  });
}
