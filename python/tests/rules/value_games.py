"""Games whose positions are no whole numbers."""

import enum
from fractions import Fraction
from typing import NamedTuple

import hindsolve


class Kayles(hindsolve.Game):
    """Knock down one pin or two neighbours. The pins are a set of strings, whose order differs between processes."""

    def start(self):
        return frozenset("abcdefg")

    def moves(self, pins):
        hits = [*pins, *(pin + chr(ord(pin) + 1) for pin in pins if chr(ord(pin) + 1) in pins)]
        return [(hit, pins - set(hit)) for hit in hits]

    def outcome(self, pins):
        return None if pins else "loss"

    def symmetries(self, pins):
        return [frozenset(chr(ord("a") + ord("g") - ord(pin)) for pin in pins)]


class Letters(hindsolve.Game):
    """Take a letter from either end, or a space with the next. What is left may look like anything."""

    def start(self):
        return "x (1 ', 2"

    def moves(self, word):
        return [("left", word[1 + (word[0] == " ") :]), ("right", word[:-1])]

    def outcome(self, word):
        return None if word else "loss"


class Anything(hindsolve.Game):
    """A pile whose sizes are these values."""

    SIZES = (
        *(None, 0, -1, 2**200, -(2**70), 0.5, Fraction(1, 3), float("inf"), 1j, "", "0", b"0", "é\n", (), (0,), ((),)),
        *((0, 0), ((0, 0),), frozenset(), frozenset({()}), frozenset({0, "0", frozenset({None})}), (None, 7), (4, 7)),
    )

    def start(self):
        return self.SIZES[-1]

    def moves(self, size):
        return [(str(n), self.SIZES[self.SIZES.index(size) - n]) for n in (1, 2) if n <= self.SIZES.index(size)]

    def outcome(self, size):
        return "loss" if size is None else None


class Side(enum.IntEnum):
    LEFT = 0
    RIGHT = 1


class State(NamedTuple):
    pile: int
    side: Side
    is_early: bool


class Named(hindsolve.Game):
    """The left player takes one or two, and the right one or three."""

    def start(self):
        return State(12, Side.LEFT, True)

    def moves(self, state):
        assert state.is_early is (state.pile > 6)
        takes = [n for n in (1, 2 if state.side is Side.LEFT else 3) if n <= state.pile]
        return [(str(n), State(state.pile - n, Side(1 - state.side), state.pile - n > 6)) for n in takes]

    def outcome(self, state):
        return None if state.pile else "loss"


class Nested(Named):
    def start(self):
        return "state", super().start()

    def moves(self, position):
        return [(name, ("state", after)) for name, after in super().moves(position[1])]

    def outcome(self, position):
        return super().outcome(position[1])
