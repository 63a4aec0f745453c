// Small helpers for building the page.

const SVG = "http://www.w3.org/2000/svg";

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
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string>} attributes
 * @param {Node[]} children
 */
export function shape(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * A drawing from pieces.svg.
 * @param {string} name
 * @param {string} className
 */
export function drawing(name, className) {
  return shape("svg", { class: className }, shape("use", { href: `pieces.svg#${name}` }));
}

/**
 * Replaces a group of buttons. The group is one stop for Tab, and keeps the keyboard's focus if it had it.
 * @param {HTMLElement} group
 * @param {Node[]} children
 * @param {string} [preferred] Selects the button that the focus should go to, if the one that had it is gone.
 * @param {boolean} [isPause] Whether its buttons are gone only for a moment, in which the group itself holds the focus.
 */
export function refill(group, children, preferred = "button", isPause = false) {
  const focused = group.matches("[tabindex]:focus") ? group : group.querySelector("button:focus-visible");
  const key = focused instanceof HTMLElement ? focused.dataset.key : undefined;
  group.replaceChildren(...children);
  const buttons = [...group.querySelectorAll("button")];
  const same = buttons.find((each) => key !== undefined && each.dataset.key === key);
  const stop = same ?? buttons.find((each) => each.matches(preferred)) ?? buttons[0];
  for (const each of buttons) each.tabIndex = each === stop ? 0 : -1;
  const holds = focused && !stop && isPause;
  if (holds) group.tabIndex = -1;
  if (focused) (holds ? group : stop)?.focus({ preventScroll: true });
  if (!holds && group.hasAttribute("tabindex")) {
    group.blur();
    group.removeAttribute("tabindex");
  }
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

/**
 * A button that does something.
 * @param {string} className
 * @param {(event: MouseEvent) => void} press
 * @param {(Node | string)[]} children
 */
export function button(className, press, ...children) {
  const element = make("button", className, ...children);
  element.addEventListener("click", press);
  return element;
}

/**
 * Ignores the second click of a double click, which would land on a position that has not been seen.
 * @param {() => void} press
 * @returns {(event: MouseEvent) => void}
 */
export function once(press) {
  return (event) => event.detail < 2 && press();
}

/**
 * As `once`, but every tap counts: people tap a column quickly to stack it, and nobody double-taps out of habit.
 * @param {() => void} press
 * @returns {(event: MouseEvent) => void}
 */
export function onceOrTapped(press) {
  return (event) => (event instanceof PointerEvent && event.pointerType === "touch" ? press() : once(press)(event));
}

/**
 * The board's cell that an element stands on.
 * @param {Element | null | undefined} element
 * @returns {import("./api.js").Cell | null}
 */
export function cellOf(element) {
  const placed = element?.closest("#board [data-row]");
  return placed instanceof HTMLElement ? [Number(placed.dataset.row), Number(placed.dataset.column)] : null;
}
