"""Games written in Python."""

import importlib.util
import inspect
import os
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, cast

from . import _native
from ._digest import Digest
from .errors import _make
from .records import Value

Position = TypeVar("Position", bound=int | tuple[int, ...])

_KEY_BITS = 128
_REMEDY = "solve them anew, and keep anything that they change as they run in a functools.cache"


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

    A position is a whole number below 2**128, or a tuple of small ones that is always as long. It holds all that
    decides what can happen next, as the side to move sees it. Only `start`, `moves` and `outcome` are needed.
    """

    name: str = ""
    """Letters, digits, - and _. By default it is the class's name."""
    largest: int | tuple[int, ...] | None = None
    """The largest position, or the largest of each item. It makes the solve faster and the table smaller."""
    points: bool = False
    """Whether each side seeks the best margin. A move that scores must lead to a deeper layer."""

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
        return ",".join(map(str, position)) if isinstance(position, tuple) else str(position)

    def parse(self, text: str, /) -> Position:
        """Read a position, or raise ValueError to say what is wrong with it."""
        numbers = tuple(map(int, text.strip("()[]").replace(",", " ").split()))
        return cast(Position, numbers[0] if len(numbers) == 1 and not isinstance(self.start(), tuple) else numbers)


def check(game: Game[Any] | str | os.PathLike[str]) -> None:
    """Play seeded random games, and raise RuleError at the first broken rule, with the position that shows it."""
    _native.check(_register(_load(game)))


def _register(game: Game[Any]) -> str:
    """Hand the rules as they now are to the compiled half, and give the game's whole name."""
    return _hold(game)[0]


def _hold(game: Game[Any]) -> tuple[str, Callable[[], None]]:
    """Register the rules, and give also a function to call before each use of them, which refuses changed ones."""
    name = (game.name or type(game).__name__).lower()
    if not re.fullmatch(r"[\w-]{1,40}", name):
        raise _make("bad_game", f"a game's name is up to 40 letters, digits, - and _, not {name!r}")
    try:
        start = game.start()
    except Exception as error:
        raise _make("broken_rule", f"in {name}, start() raised {type(error).__name__}: {error}") from error
    digest = Digest(game, start)
    traits = {
        "name": name,
        "digest": digest.digits,
        "packing": _packing(game, start),
        "points": bool(game.points),
    }
    rules = {"traits": traits, "start": start}
    for method in ("moves", "outcome", "parse", "format", "layer", "symmetries", "to_move", "board"):
        bound = getattr(game, method)
        is_left_out = method not in ("parse", "format") and getattr(bound, "__func__", None) is getattr(Game, method)
        rules[method] = None if is_left_out else bound

    def renew() -> None:
        if not digest.still_holds():
            raise _make("incompatible", f"the rules of {name} have changed since the table was opened: {_REMEDY}")
        # A solve on the spot finds rules by name, and an equal game that was registered later may have changed.
        _native.register(rules)

    return _native.register(rules), renew


def _packing(game: Game[Any], start: object) -> int | list[int]:
    """The bits of a position, or of each of its items."""
    items = len(start) if isinstance(start, tuple) else 1
    if game.largest is None:
        widths = [_KEY_BITS // max(items, 1)] * items
    else:
        largest = game.largest if isinstance(game.largest, tuple) else (game.largest,) * items
        if len(largest) != items or not all(isinstance(number, int) and number >= 0 for number in largest):
            raise _make("bad_game", f"largest is {game.largest!r}, and needs a whole number for each of {start!r}")
        widths = [max(number.bit_length(), 1) for number in largest]
    if not 0 < sum(widths) <= _KEY_BITS:
        raise _make("bad_game", f"a position has 1 to {_KEY_BITS} bits, and those like {start!r} do not fit that")
    return widths if isinstance(start, tuple) else widths[0]


def _is_file_of_rules(name: str | os.PathLike[str]) -> bool:
    """Whether the name is FILE.py or FILE.py:NAME."""
    return re.search(r"\.py(:\w+)?$", os.fspath(name)) is not None and not os.path.isdir(name)


def _load(game: Game[Any] | str | os.PathLike[str]) -> Game[Any]:
    """The game itself, or the one in a file."""
    if isinstance(game, Game):
        return game
    if isinstance(game, type):
        raise TypeError(f"give a game, such as {game.__name__}(), and not its class")
    stem, _, wanted = os.fspath(game).rpartition(".py")
    path = Path(f"{stem}.py").absolute()
    spec = importlib.util.spec_from_file_location(path.stem, path)
    if not (_is_file_of_rules(game) and path.is_file() and spec and spec.loader):
        raise _make("bad_game", f"{game} is not a Python file")
    module = importlib.util.module_from_spec(spec)
    # As for a script, its neighbours can be imported. Its name lets pickle find it, but never hides another module.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    taken = sys.modules.get(path.stem) or importlib.util.find_spec(path.stem.replace(".", "_"))
    if taken is None or str(path) in (getattr(taken, "__file__", None), getattr(taken, "origin", None)):
        sys.modules[path.stem] = module
    try:
        # Cached bytecode would hide an edit that is made within a second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
        if wanted:
            found = [getattr(module, wanted[1:])]
        else:
            classes = [it for it in vars(module).values() if isinstance(it, type) and it.__module__ == path.stem]
            found = [it for it in classes if issubclass(it, Game) and not inspect.isabstract(it)]
        games = [it() if isinstance(it, type) and len(found) == 1 else it for it in found]
    except Exception as error:
        raise _make("broken_rule", f"{game} raised {type(error).__name__}: {error}") from error
    if len(games) != 1 or not isinstance(games[0], Game):
        raise _make("bad_game", f"{game} needs one Game with start, moves and outcome, or a choice: {path.name}:NAME")
    return games[0]


def _load_file(name: str) -> str | None:
    """The whole name of the game in a file, or None if this is not the name of one."""
    return _register(_load(name)) if _is_file_of_rules(name) else None
