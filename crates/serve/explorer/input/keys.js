// The keyboard. A key that means something to the control with the focus is left to that control.

/** @import { Action } from "../state/state.js" */
/** @import { Send } from "../main.js" */

/** @type {Record<string, [x: number, y: number] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Record<string, Action | undefined>} */
const KEYS = {
  " ": { type: "best", by: "key" },
  arrowleft: { type: "undo" },
  u: { type: "undo" },
  arrowright: { type: "redo" },
  r: { type: "redo" },
  home: { type: "first" },
  end: { type: "last" },
  f: { type: "turn" },
  escape: { type: "let go" },
};

/**
 * Whether what is typed or pasted belongs to this element.
 * @param {EventTarget | null} target
 */
export function takesText(target) {
  return target instanceof HTMLInputElement && target.type === "text";
}

/** @param {KeyboardEvent} event */
function isForControl({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (takesText(target) || target.matches("select")) return true;
  if (target.matches("[type=range]")) return key.length > 1;
  return key === " " && target.matches("button, input, summary, #board");
}

/**
 * @param {Send} send
 * @param {() => boolean} isWaiting
 */
export function listenToKeys(send, isWaiting) {
  addEventListener("keydown", (event) => {
    if (isForControl(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    /** @type {Action | undefined} */
    const action = /^\d$/.test(event.key)
      ? { type: "move", move: event.key, by: "key" }
      : KEYS[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || !isWaiting()) send(action);
  });
}

/**
 * Lets the arrow keys move the focus to the nearest of a group's buttons in their direction.
 * @param {HTMLElement} group
 */
export function steerByArrows(group) {
  group.addEventListener("keydown", (event) => {
    const direction = DIRECTIONS[event.key];
    const from = event.target;
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (!(from instanceof HTMLButtonElement)) return;
    const [dx, dy] = direction;
    const here = from.getBoundingClientRect();
    let [nearest, least] = [from, Infinity];
    for (const button of group.querySelectorAll("button")) {
      const { x, y } = button.getBoundingClientRect();
      const ahead = (x - here.x) * dx + (y - here.y) * dy;
      const distance = ahead + 4 * Math.abs((x - here.x) * dy + (y - here.y) * dx);
      if (ahead > 1 && distance < least) [nearest, least] = [button, distance];
    }
    from.tabIndex = -1;
    nearest.tabIndex = 0;
    nearest.focus();
  });
}
