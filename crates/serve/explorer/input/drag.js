// Dragging a piece. In a game that is a click on it and a click on where it is dropped; in a set-up it carries it there.

/** @import { Cell } from "../api.js" */
/** @import { State } from "../state/state.js" */
/** @import { Send } from "../main.js" */
import { cellOf, find, once } from "../dom.js";
import { same } from "../state/paths.js";

/** A press that strays by less than this is a click. */
const LEAST_DRAG_PX = 6;

/**
 * @param {Send} send
 * @param {() => State} current
 */
export function listenToDrags(send, current) {
  const frame = find("div", "board");
  // `piece` is set once the press has become a drag, and is null for the first cell of a domino.
  /** @type {{ cell: Cell, x: number, y: number, view: State["view"], piece?: Element | null } | null} */
  let drag = null;

  frame.addEventListener("pointerdown", ({ target, button, clientX: x, clientY: y }) => {
    const cell = target instanceof Element && button === 0 ? cellOf(target.closest(".lifts")) : null;
    drag = cell && !current().wait ? { cell, x, y, view: current().view } : null;
  });

  addEventListener("pointermove", (event) => {
    if (!drag) return;
    const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
    if (drag.piece === undefined && Math.hypot(dx, dy) >= LEAST_DRAG_PX) {
      // The board is drawn afresh under the pointer, and only its frame lasts.
      frame.setPointerCapture(event.pointerId);
      if (!current().setup && !same(current().path.at(-1), drag.cell)) send({ type: "touch", cell: drag.cell });
      drag.piece = frame.querySelector(`.cell[data-row="${drag.cell[0]}"][data-column="${drag.cell[1]}"] .piece`);
      drag.piece?.classList.add("dragged");
    }
    if (drag.piece instanceof HTMLElement || drag.piece instanceof SVGElement) {
      drag.piece.style.translate = `${dx}px ${dy}px`;
    }
  });

  /** @param {PointerEvent} event */
  const drop = (event) => {
    const held = drag;
    drag = null;
    if (held?.piece === undefined) return;
    held.piece?.classList.remove("dragged");
    held.piece?.removeAttribute("style");
    const to = cellOf(document.elementFromPoint(event.clientX, event.clientY));
    if (event.type === "pointercancel" || same(to, held.cell) || held.view !== current().view) return;
    if (current().setup) send({ type: "carry", from: held.cell, to });
    else send(to ? { type: "touch", cell: to } : { type: "let go" });
  };
  addEventListener("pointerup", drop);
  addEventListener("pointercancel", drop);

  // Where the table holds back, a click anywhere on the board lets it go on.
  frame.addEventListener(
    "click",
    once(() => send({ type: "resume" })),
  );
}
