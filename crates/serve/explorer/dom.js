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
  const same = buttons.find((each) => key !== undefined && each.dataset.key === key);
  const stop = same ?? buttons.find((each) => each.matches(preferred)) ?? buttons[0];
  for (const each of buttons) each.tabIndex = each === stop ? 0 : -1;
  if (focused) stop?.focus({ preventScroll: true });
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
 * The board's cell that an element stands on.
 * @param {Element | null | undefined} element
 * @returns {import("./api.js").Cell | null}
 */
export function cellOf(element) {
  const placed = element?.closest("#board [data-row]");
  return placed instanceof HTMLElement ? [Number(placed.dataset.row), Number(placed.dataset.column)] : null;
}
