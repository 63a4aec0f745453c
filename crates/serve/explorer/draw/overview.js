// A bar of chocolate that is wider than the screen, small and whole. Touching it slides the board there.

/** @import { Scene } from "./page.js" */
import { find, shape } from "../dom.js";

/** @param {Scene} scene */
export function drawOverview({ state, view: { board, options } }) {
  const overview = find("div", "overview");
  if (board?.style !== "chocolate") return overview.replaceChildren();
  const winning = new Set(
    options.flatMap(({ value, route }) => (state.values && value === "win" ? `${route?.to}` : [])),
  );
  const squares = board.rows.flatMap((row, y) =>
    [...row].flatMap((letter, x) => {
      if (letter === "." || letter === " ") return [];
      const wins = winning.has(String([board.corner[0] + y, board.corner[1] + x]));
      const kind = letter === "P" ? "poisoned" : wins ? "winning" : "";
      return shape("rect", { class: kind, x: `${x}`, y: `${y}`, width: "0.9", height: "0.9" });
    }),
  );
  const viewBox = `0 0 ${board.rows[0]?.length} ${board.rows.length}`;
  const inSight = shape("rect", { class: "in-sight", height: "100%" });
  overview.replaceChildren(shape("svg", { viewBox, preserveAspectRatio: "none" }, ...squares, inSight));
}

/** Says whether the board has more than is in sight, and which part that is. It follows the screen, not the state. */
export function drawSight() {
  const { scrollLeft, scrollWidth, clientWidth } = find("div", "board");
  const overview = find("div", "overview");
  overview.hidden = find("p", "wider").hidden = scrollWidth <= clientWidth + 8;
  if (overview.hidden) return;
  overview.querySelector(".in-sight")?.setAttribute("x", `${(100 * scrollLeft) / scrollWidth}%`);
  overview.querySelector(".in-sight")?.setAttribute("width", `${(100 * clientWidth) / scrollWidth}%`);
}

export function listenToSight() {
  const [frame, overview] = [find("div", "board"), find("div", "overview")];
  /** @param {PointerEvent} event */
  const slide = ({ buttons, clientX }) => {
    const { left, width } = overview.getBoundingClientRect();
    if (buttons === 1) frame.scrollLeft = ((clientX - left) / width) * frame.scrollWidth - frame.clientWidth / 2;
  };
  overview.addEventListener("pointerdown", slide);
  overview.addEventListener("pointermove", slide);
  frame.addEventListener("scroll", drawSight);
  addEventListener("resize", drawSight);
}
