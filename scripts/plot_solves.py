#!/usr/bin/env python3
"""Draws docs/solves.svg from the table of solves in docs/performance.md."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
COLOURS = {"diagram": "#0b62a4", "sieve": "#b5540b", "enumerate": "#2b7d3b"}
UNITS = {"s": 1.0, "min": 60.0, "kB": 1e3, "MB": 1e6, "GB": 1e9}
PANEL_WIDTH, PANEL_HEIGHT, MARGIN = 400, 300, 62


@dataclass(frozen=True)
class Solve:
    """One row of the table."""

    name: str
    method: str
    positions: float
    seconds: float
    size: float


@dataclass(frozen=True)
class Box:
    """The room that a point or a label takes, round its centre."""

    x: float
    y: float
    half_width: float


def free_place(x: float, y: float, half_width: float, taken: list[Box]) -> Box:
    """The side of a point on which its label covers least."""

    def covered(box: Box) -> int:
        row = (other for other in taken if abs(other.y - box.y) < 12)
        return sum(abs(other.x - box.x) < other.half_width + half_width for other in row) + (box.x < half_width)

    steps = [(half_width + 7, 0.0), (-half_width - 7, 0.0), (0.0, -13.0), (0.0, 13.0)]
    return min((Box(x + right, y + down, half_width) for right, down in steps), key=covered)


def quantity(text: str) -> float:
    """Reads a figure such as `8.5 GB` or `3 min 20 s`."""
    words = text.split()
    return sum(float(number) * UNITS[unit] for number, unit in zip(words[::2], words[1::2], strict=True))


def read_solves(page: str) -> Iterator[Solve]:
    """Rows whose columns begin: solve, method, positions, time, memory, table."""
    for line in page.splitlines():
        cells = [cell.strip(" `") for cell in line.strip("|").split("|")]
        if len(cells) >= 6 and cells[1] in COLOURS and "--distance" not in cells[0]:
            name = cells[0].split()[0].strip("`").split(",")[0].removeprefix("connect:").removeprefix("chomp:")
            name = name.removesuffix(".yaml")
            yield Solve(name, cells[1], float(cells[2].replace(",", "")), quantity(cells[3]), quantity(cells[5]))


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "#333") -> str:
    """An SVG label."""
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def panel(solves: list[Solve], title: str, figure: Callable[[Solve], float], ticks: dict[float, str]) -> Iterator[str]:
    """One figure against the positions, both on logarithmic axes."""
    powers = [math.log10(solve.positions) for solve in solves]
    first, last = math.floor(min(powers)), math.ceil(max(powers))
    low, high = math.log10(min(ticks)), math.log10(max(ticks))

    def x_of(power: float) -> float:
        return PANEL_WIDTH * (power - first) / (last - first)

    def y_of(value: float) -> float:
        return PANEL_HEIGHT * (high - math.log10(value)) / (high - low)

    yield text(PANEL_WIDTH / 2, -14, title)
    yield text(PANEL_WIDTH / 2, PANEL_HEIGHT + 38, "positions")
    for power in range(first, last + 1):
        yield f'<path d="M{x_of(power):.0f} 0V{PANEL_HEIGHT}" stroke="#e4e4e4"/>'
        yield text(x_of(power), PANEL_HEIGHT + 18, f"1e{power}")
    for value, label in ticks.items():
        yield f'<path d="M0 {y_of(value):.0f}H{PANEL_WIDTH}" stroke="#e4e4e4"/>'
        yield text(-6, y_of(value) + 4, label, "end")
    points = [(x_of(power), y_of(figure(solve))) for solve, power in zip(solves, powers, strict=True)]
    taken = [Box(x, y, 4) for x, y in points]
    for solve, (x, y) in zip(solves, points, strict=True):
        place = free_place(x, y, 3.7 * len(solve.name), taken)
        taken.append(place)
        yield f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4" fill="{COLOURS[solve.method]}"/>'
        yield text(place.x, place.y + 4, solve.name, colour=COLOURS[solve.method])


def main() -> None:
    """Writes the picture."""
    solves = list(read_solves((DOCS / "performance.md").read_text(encoding="utf-8")))
    times = {0.1: "0.1 s", 1.0: "1 s", 10.0: "10 s", 100.0: "100 s", 1000.0: "1000 s"}
    sizes = {1e6: "1 MB", 1e7: "10 MB", 1e8: "100 MB", 1e9: "1 GB", 1e10: "10 GB"}
    panels = [
        panel(solves, "Time on two cores", lambda solve: solve.seconds, times),
        panel(solves, "Size of the table", lambda solve: solve.size, sizes),
    ]
    step = PANEL_WIDTH + MARGIN + 30
    width, height = 2 * step, PANEL_HEIGHT + 110
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="sans-serif" font-size="12">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
    ]
    for number, shapes in enumerate(panels):
        parts += [f'<g transform="translate({MARGIN + number * step} 36)">', *shapes, "</g>"]
    for number, (method, colour) in enumerate(COLOURS.items()):
        parts.append(text(width / 2 + 100 * (number - 1), height - 14, f"● {method}", colour=colour))
    (DOCS / "solves.svg").write_text("\n".join([*parts, "</svg>\n"]), encoding="utf-8")


if __name__ == "__main__":
    main()
