"""Holds the package to its targets: `pip install . && python benches/python.py [label] [game] [values] [export]`.

Ratios are of processor time on one thread, unless they say wall time. It fails on a miss.
"""

import functools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import hindsolve

ROOT = Path(__file__).resolve().parent.parent
BOARDS = 1_000_000
WIDTH, HEIGHT = 4, 5
POSITIONS = 1_706_255
"""Of Connect Four on that board, from John Tromp's Connect Four page."""
COLUMNS = [(str(at + 1), 1 << at * (HEIGHT + 1), 1 << at * (HEIGHT + 1) + HEIGHT - 1) for at in range(WIDTH)]

SWAP, NEAR = str.maketrans("xo", "ox"), [range(max(x - 1, 0), min(x + 2, 4)) for x in range(4)]

Position = tuple[int, int]


class Connect(hindsolve.Game[Position]):
    """Connect Four on bit sets: the mover's stones, and all stones. Quick rules are the hard case for us."""

    largest = 2 ** (WIDTH * (HEIGHT + 1)) - 1

    def start(self) -> Position:
        return 0, 0

    def moves(self, position: Position) -> list[tuple[str, Position]]:
        mover, filled = position
        return [(name, (mover ^ filled, filled | filled + bottom)) for name, bottom, top in COLUMNS if not filled & top]

    def outcome(self, position: Position) -> Literal["loss", "draw"] | None:
        mover, filled = position
        waiting = mover ^ filled
        for step in (1, HEIGHT, HEIGHT + 1, HEIGHT + 2):
            pairs = waiting & waiting >> step
            if pairs & pairs >> 2 * step:
                return "loss"
        return "draw" if filled.bit_count() == WIDTH * HEIGHT else None


class LayeredConnect(Connect):
    def layer(self, position: Position) -> int:
        return position[1].bit_count()


Rows = tuple[str, ...]


class Pawns(hindsolve.Game[Rows]):
    """Hexapawn on four files and five ranks, written as it comes: rows of text, with the mover's x going up."""

    def start(self) -> Rows:
        return "oooo", "....", "....", "....", "xxxx"

    def moves(self, rows: Rows) -> Iterator[tuple[str, Rows]]:
        for y, x, to in self.steps(rows):
            after = list(rows)
            after[y], after[y - 1] = f"{rows[y][:x]}.{rows[y][x + 1 :]}", f"{rows[y - 1][:to]}x{rows[y - 1][to + 1 :]}"
            yield f"{y}{x}{to}", tuple("/".join(reversed(after)).translate(SWAP).split("/"))

    def steps(self, rows: Rows) -> Iterator[tuple[int, int, int]]:
        pawns = [(y, x) for y in range(1, 5) for x in range(4) if rows[y][x] == "x"]
        return ((y, x, to) for y, x in pawns for to in NEAR[x] if rows[y - 1][to] == ("." if to == x else "o"))

    def outcome(self, rows: Rows) -> Literal["loss"] | None:
        return "loss" if "o" in rows[-1] or not any(self.steps(rows)) else None


class Cost(NamedTuple):
    processor: float
    wall: float


def cost(work: Callable[[], object]) -> Cost:
    """The processor time counts this process and those that it waits for."""
    processor, wall = sum(os.times()[:4]), time.perf_counter()
    work()
    return Cost(sum(os.times()[:4]) - processor, time.perf_counter() - wall)


def meets(what: str, figure: float, target: float, *, at_least: bool = False) -> bool:
    met = figure >= target if at_least else figure <= target
    bound = "at least" if at_least else "at most"
    print(f"{'met' if met else 'MISSED':6} {what}: {figure:.3f} (target: {bound} {target:.3f})")
    return met


def label() -> list[bool]:
    import numpy as np

    table = hindsolve.solve("connect:6x5", "c65.hs")
    samples = output(sys.executable, "-m", "hindsolve", "sample", "c65.hs", "-n", str(BOARDS), "--unique")
    grids = [row.partition(",")[0] for row in samples.splitlines()[1:]]
    random.Random(1).shuffle(grids)
    Path("grids").write_text("\n".join(grids))
    marks = np.frombuffer("".join(grids).replace("/", "").encode(), np.uint8).reshape(-1, 5, 6)
    boards = ((marks == ord("x")) + 2 * (marks == ord("o"))).astype(np.int8)

    example = ["--manifest-path", str(ROOT / "crates/python/Cargo.toml"), "--features", "module", "--example", "probes"]
    *loops, total = map(float, output("cargo", "run", "--quiet", "--release", *example, "c65.hs", "grids").split())
    assert table.label(boards, moves=False).value.sum() == total
    results = []
    for moves, loop in zip((False, True), loops, strict=True):
        ours = min(cost(functools.partial(table.label, boards, moves=moves, threads=1)) for _ in range(2 - moves))
        what = f"label with{'' if moves else 'out'} moves, {ours.processor:.2f} s, over a Rust loop's {loop:.2f} s"
        results.append(meets(what, ours.processor / loop, 1.3))
    ours = cost(lambda: table.label(boards))
    batch = [sys.executable, "-m", "hindsolve", "query", "c65.hs", "--batch=grids", "--format=json", "--quiet"]
    piped = cost(lambda: sum(1 for _ in map(json.loads, output(*batch).splitlines())))
    print(f"       processor time: `query --batch` {piped.processor:.1f} s, label {ours.processor:.1f} s")
    what = f"wall time of that, {piped.wall:.1f} s, over label's {ours.wall:.1f} s"
    return [*results, meets(what, piped.wall / ours.wall, 8, at_least=True)]


def game() -> list[bool]:
    """Each solve has a process of its own, for the sake of its peak memory."""
    theirs, *ours = (
        json.loads(output(sys.executable, __file__, "--solve", it)) for it in ("minimax", "layers", "none")
    )
    results = []
    for name, (value, seconds, memory) in zip(("with layers", "with none"), ours, strict=True):
        assert value == theirs[0]
        results.append(
            meets(f"a game {name}, {seconds:.1f} s, over minimax's {theirs[1]:.1f} s", seconds / theirs[1], 2.5)
        )
        results.append(meets(f"its peak memory, {memory} kB, over minimax's {theirs[2]} kB", memory / theirs[2], 1 / 3))
    return results


def solve(how: str) -> None:
    rules = LayeredConnect() if how == "layers" else Connect()

    @functools.cache
    def minimax(position: Position) -> int:
        if outcome := rules.outcome(position):
            return -1 if outcome == "loss" else 0
        return max([-minimax(after) for _, after in rules.moves(position)])

    if how == "minimax":
        value = ("loss", "draw", "win")[1 + minimax(rules.start())]
        assert minimax.cache_info().currsize == POSITIONS
    else:
        value = hindsolve.solve(rules, f"{how}.hs").query().value
    peak = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    print(json.dumps([value, time.process_time(), int(peak.split()[1])]), flush=True)
    os._exit(0)


def values() -> list[bool]:
    """Positions that are not whole numbers, and so are hashed and kept."""
    rules = Pawns()

    @functools.cache
    def wins(rows: Rows) -> bool:
        return not rules.outcome(rows) and not all([wins(after) for _, after in rules.moves(rows)])

    theirs, ours = cost(lambda: wins(rules.start())), cost(lambda: hindsolve.solve(rules, "pawns.hs"))
    assert (hindsolve.open("pawns.hs", rules=rules).query().value == "win") == wins(rules.start())
    positions = wins.cache_info().currsize
    what = f"{positions} positions of text, {positions / ours.processor:.0f} a second, over minimax's time"
    return [meets(what, ours.processor / theirs.processor, 2.5)]


def export() -> list[bool]:
    hindsolve.solve("chomp:3x5000", "chomp.hs")
    with Path("lost.csv").open("w") as file:
        command = [sys.executable, "-m", "hindsolve", "export", "chomp.hs", "--value", "loss"]
        taken = cost(lambda: subprocess.run(command, stdout=file, check=True))
    assert Path("lost.csv").read_bytes().count(b"\n") == 1 + 4_295_529
    return [
        meets(f"wall seconds to export chomp:3x5000's losses, with {taken.processor:.1f} of processor", taken.wall, 5)
    ]


def output(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


if __name__ == "__main__":
    if sys.argv[1:2] == ["--solve"]:
        solve(sys.argv[2])
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory(prefix="hindsolve-bench-") as folder:
        os.chdir(folder)
        cases = [case for case in (label, game, values, export) if case.__name__ in sys.argv or len(sys.argv) == 1]
        sys.exit(not all([met for case in cases for met in case()]))
