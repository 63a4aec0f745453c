// Small helpers for building the page, and for moving about it by keyboard.

const SVG = "http://www.w3.org/2000/svg";

/** @type {Record<string, [x: number, y: number] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} id
 */
export function find(tag, id) {
  const element = document.querySelector(`${tag}#${id}`);
  if (!element) throw new Error(`the page has no ${tag}#${id}`);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * A drawing from pieces.svg.
 * @param {string} name
 * @param {string} className
 */
export function drawing(name, className) {
  const [svg, use] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "use")];
  svg.setAttribute("class", className);
  use.setAttribute("href", `pieces.svg#${name}`);
  svg.append(use);
  return svg;
}

/**
 * Replaces a group of buttons. The group is one stop for Tab, and keeps the keyboard's focus if it had it.
 * @param {HTMLElement} group
 * @param {Node[]} children
 * @param {string} [preferred] Selects the button that the focus should go to, if the one that had it is gone.
 */
export function refill(group, children, preferred = "button") {
  const focused = group.querySelector("button:focus-visible");
  const key = focused instanceof HTMLElement ? focused.dataset.key : undefined;
  group.replaceChildren(...children);
  const buttons = [...group.querySelectorAll("button")];
  const same = buttons.find((button) => key !== undefined && button.dataset.key === key);
  const stop = same ?? buttons.find((button) => button.matches(preferred)) ?? buttons[0];
  for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
  if (focused) stop?.focus({ preventScroll: true });
}

/**
 * Lets the arrow keys move the focus to the nearest of a group's buttons in their direction.
 * @param {HTMLElement} group
 */
export function steerByArrows(group) {
  group.addEventListener("keydown", (event) => {
    const direction = DIRECTIONS[event.key];
    const from = event.target;
    if (!direction || event.altKey || event.metaKey || !(from instanceof HTMLButtonElement)) return;
    event.preventDefault();
    event.stopPropagation();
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
  // A click must not leave the focus here, where the arrows would stop meaning undo and redo.
  group.addEventListener("mousedown", (event) => {
    if (!(event.target instanceof Element) || !event.target.closest("button")) return;
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
}

/**
 * Scrolls `frame` sideways if `element` is out of sight, without moving the page.
 * @param {Element} frame
 * @param {Element | null} element
 */
export function reveal(frame, element) {
  if (!element) return;
  const [outer, inner] = [frame.getBoundingClientRect(), element.getBoundingClientRect()];
  if (inner.left < outer.left || inner.right > outer.right) {
    frame.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  }
}
