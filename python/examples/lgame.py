"""Edward de Bono's L-game. Perfect play never ends, so it is a draw.

Each player has an L of four squares on a 4x4 board, where two neutral stones also lie. A move puts one's L in a new
place, and then may move one stone. Whoever cannot move the L loses.

    hindsolve solve lgame.py
    hindsolve play lgame.py
"""

from collections.abc import Iterator
from typing import Literal

import hindsolve

Position = tuple[int, int, int, int]
"""The mover's L, the opponent's L and the stones, each as a set of bits, and which of SIDES the mover is.

Bit 0 is the top left square.
"""

SIDES = ("x", "o")
SQUARES = [f"{file}{rank}" for rank in "4321" for file in "abcd"]
TURNS = [
    [4 * (3 - row if down else row) + (3 - column if across else column) for row, column in order]
    for order in ([divmod(square, 4) for square in range(16)], [divmod(square, 4)[::-1] for square in range(16)])
    for down in (False, True)
    for across in (False, True)
]
"""Where each square goes under each of the board's eight symmetries."""


def squares(cells: int) -> list[int]:
    return [square for square in range(16) if cells >> square & 1]


def turned(cells: int) -> list[int]:
    return [sum(1 << turn[square] for square in squares(cells)) for turn in TURNS]


UPRIGHT = [0b0011_0001_0001 << 4 * row + column for row in range(2) for column in range(3)]
PLACES = sorted({image for place in UPRIGHT for image in turned(place)})
NAMES = {place: "".join(sorted(SQUARES[square] for square in squares(place))) for place in PLACES}
IMAGES = {cells: turned(cells) for cells in [*PLACES, *(1 << a | 1 << b for a in range(16) for b in range(a))]}


class LGame(hindsolve.Game[Position]):
    name = "lgame"
    largest = (0xFFFF, 0xFFFF, 0xFFFF, 1)
    row_labels = "4321"
    column_labels = "abcd"

    def start(self) -> Position:
        return self.parse("*oo./.xo./.xo./.xx*")

    def moves(self, position: Position) -> Iterator[tuple[str, Position]]:
        """A move is the L's new squares, and any stone's way: `a2b2c2c1` or `a2b2c2c1+a4-d3`."""
        _, theirs, stones, side = position
        for place in free_places(position):
            yield NAMES[place], (theirs, place, stones, 1 - side)
            for stone in squares(stones):
                for target in squares(~(place | theirs | stones)):
                    name = f"{NAMES[place]}+{SQUARES[stone]}-{SQUARES[target]}"
                    yield name, (theirs, place, stones ^ 1 << stone ^ 1 << target, 1 - side)

    def outcome(self, position: Position) -> Literal["loss"] | None:
        return None if free_places(position) else "loss"

    def symmetries(self, position: Position) -> Iterator[Position]:
        """A side's name is only for people, so it makes no difference either."""
        mine, theirs, stones, _ = position
        images = zip(IMAGES[mine], IMAGES[theirs], IMAGES[stones], strict=True)
        return ((*image, side) for image in images for side in (0, 1))

    def to_move(self, position: Position) -> str:
        return SIDES[position[3]]

    def board(self, position: Position) -> list[str]:
        letters = zip(piece_letters(position[3]), position[:3], strict=True)
        marks = {square: letter for letter, cells in letters for square in squares(cells)}
        return ["".join(marks.get(4 * row + column, ".") for column in range(4)) for row in range(4)]

    def format(self, position: Position) -> str:
        """The rows, top first, and then an o if it is that side's turn."""
        return "/".join(self.board(position)) + " o" * position[3]

    def parse(self, text: str) -> Position:
        rows, _, turn = text.partition(" ")
        cells, side = rows.replace("/", ""), int(turn == "o")
        mine, theirs, stones = (
            sum(1 << at for at, cell in enumerate(cells) if cell == letter) for letter in piece_letters(side)
        )
        if (
            len(cells) != 16
            or cells.count(".") != 6
            or mine not in NAMES
            or theirs not in NAMES
            or stones.bit_count() != 2
            or turn not in ("", *SIDES)
        ):
            raise ValueError("it needs an L of x, an L of o and two *, and may name the mover: *oo./.xo./.xo./.xx* o")
        return mine, theirs, stones, side


def piece_letters(side: int) -> str:
    """Those of the mover, the opponent and the stones."""
    return "ox*" if side else "xo*"


def free_places(position: Position) -> list[int]:
    mine, theirs, stones, _ = position
    return [place for place in PLACES if place != mine and not place & (theirs | stones)]
