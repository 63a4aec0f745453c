"""Games written in Python."""

import contextlib
import inspect
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Generic, NamedTuple, Self, TypeVar, cast

from . import _positions
from .records import Value

Position = TypeVar("Position", bound=Hashable)


class Move(NamedTuple, Generic[Position]):
    """A move that does more than change the position. Otherwise the pair (name, position) will do."""

    name: str
    position: Position
    keeps_turn: bool = False
    """Whether its player moves again."""
    points: int = 0
    """What it wins for its player, less what it gives the other."""


class Game(ABC, Generic[Position]):
    """The rules of a game for two, with no chance and nothing hidden. Endless play is a draw.

    A position is any value built of numbers, strings, bytes, None, tuples and frozensets, and equal values are one
    position. It holds all that decides what can happen next, as the side to move sees it. Only `start`, `moves` and
    `outcome` are needed.
    """

    name: str = ""
    """Letters, digits, - and _. By default it is the class's name."""
    largest: int | tuple[int, ...] | None = None
    """Where positions are whole numbers, the largest, or the largest of each item. It makes the table smaller."""
    points: bool = False
    """Whether each side seeks the best margin. A move that scores must lead to a deeper layer."""
    row_labels: Iterable[str] = ()
    """The names of the rows of `board`, top first."""
    column_labels: Iterable[str] = ()
    """The names of its columns."""
    _arguments: Mapping[str, object] = {}
    """What the game was made with, which is part of its whole name."""

    def __new__(cls, *positional: Any, **named: Any) -> Self:
        game = super().__new__(cls)
        # A copy is made with no arguments, and then gets its original's.
        with contextlib.suppress(TypeError, ValueError):
            given = inspect.signature(cls.__init__).bind(game, *positional, **named)
            given.apply_defaults()
            kinds = {name: it.kind for name, it in given.signature.parameters.items()}
            arguments: dict[str, object] = {}
            for name, value in list(given.arguments.items())[1:]:
                arguments |= value if kinds[name] is inspect.Parameter.VAR_KEYWORD else {name: value}
            vars(game)["_arguments"] = arguments
        if cls.__init__ is object.__init__ and (positional or named):
            raise TypeError(f"{cls.__name__}() takes no arguments")
        return game

    @abstractmethod
    def start(self) -> Position:
        """The starting position."""

    @abstractmethod
    def moves(self, position: Position, /) -> Iterable[tuple[str, Position] | Move[Position]]:
        """Each move of an unfinished position, as its name and the position after it. There is at least one."""

    @abstractmethod
    def outcome(self, position: Position, /) -> Value | int | None:
        """None while the game goes on, and then the result for the side to move.

        With `points`, that is the points that it still gets, less its opponent's: often 0.
        """

    def layer(self, position: Position, /) -> int:
        """A number that no move lowers, such as the stones played. Many layers save time and memory."""
        return 0

    def symmetries(self, position: Position, /) -> Iterable[Position]:
        """All the positions that play as this one does, which are then stored once."""
        return ()

    def to_move(self, position: Position, /) -> str:
        """The name of the side to move, if a position tells."""
        raise NotImplementedError

    def board(self, position: Position, /) -> Iterable[str]:
        """A picture: the rows, top first, with a character for each cell and . for an empty one."""
        raise NotImplementedError

    def format(self, position: Position, /) -> str:
        """A position on one line, which `parse` reads back."""
        return _positions.write(position, self.start())

    def parse(self, text: str, /) -> Position:
        """Read a position, or raise ValueError to say what is wrong with it."""
        return cast(Position, _positions.read(text, self.start()))
