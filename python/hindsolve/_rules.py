"""Handing a game's rules to the compiled half, and holding them to what they were."""

import contextlib
import faulthandler
import functools
import hashlib
import numbers
import os
import re
import signal
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from . import _loading, _native, _positions
from ._inputs import Inputs
from ._openspiel import OpenSpiel
from ._reach import Reach
from .errors import Error, _make
from .game import Game

_KEY_BITS = 128
_LONGEST_ARGUMENT = 30


class Rules:
    """A game, as it was when this was made."""

    _handle: _native.Rules

    def __init__(self, game: _loading.Source) -> None:
        self.game = _loading.load(game)
        self.source = os.path.join(os.getcwd(), game) if isinstance(game, str | os.PathLike) else game
        """What another process makes these rules from. It could not import a file's class."""
        self._name = (self.game.name or type(self.game).__name__).lower()
        if not re.fullmatch(r"[\w-]{1,40}", self._name):
            raise _make("bad_game", f"a game's name is up to 40 letters, digits, - and _, not {self._name!r}")
        self._reach = Reach(self.game)
        self._inputs = Inputs(self.game, self._reach)
        self.whole_name = ""
        with self._calling("start()"):
            self._start = self.game.start()

    def register(self, memory: int | None = None, time_limit: timedelta | None = None) -> str:
        """Try the rules, and give the game's whole name."""
        if self.whole_name:
            self._handle.register(self.whole_name)
            return self.whole_name
        scheme, points = self._scheme(), bool(self.game.points)
        self._handle = _native.Rules(self._name, points, scheme, self._methods(), memory, time_limit)
        (behaviour, self._is_small), code = self._handle.survey, self._reach.settle() + self._inputs.digest()
        if not self._is_small:
            self._inputs.close(self._handle.disown)
        digest = hashlib.sha256(f"{behaviour} {'' if self._is_small else code}".encode()).hexdigest()[:12]
        arguments = [f"{name}={_written(value)}" for name, value in self.game._arguments.items() if _written(value)]
        self.title = ",".join([f"python:{self._name}", *(re.sub("^rules=", "rules_=", it) for it in arguments)]).lower()
        self.whole_name = f"{self.title},rules={digest}"
        self._handle.register(self.whole_name)
        return self.whole_name

    def may_answer(self, name: str) -> bool:
        """Whether a table of this name was checked against these rules, and not against others that are held."""
        by_source = re.fullmatch(f"python:{re.escape(self._name)},rules=[0-9a-f]{{16}}", name)
        return name == self.whole_name or by_source is not None

    def may_have_changed_unseen(self, name: str) -> bool:
        """Whether they read anything that a table of this name, being by their source, is not held to."""
        return name != self.whole_name and bool(self._inputs)

    def renew(self) -> None:
        """Refuse rules that have changed. Call it before each use."""
        changes, inputs = self._reach.changes(), self._inputs.changes()
        if inputs and not self._is_small:
            raise _make("incompatible", f"{inputs[0]} has changed since the table was opened: solve {self._name} anew")
        if not self._is_small and not all(slot.has_only_grown() for slot in changes):
            remedy = "solve them anew, and keep anything that they change as they run in a functools.cache"
            raise _make("incompatible", f"the rules of {self._name} have changed since the table was opened: {remedy}")
        self._handle.require_same(bool(changes or inputs))
        if changes or inputs:
            self._reach.accept()
            self._inputs.accept()
        # A solve on the spot finds rules by name, and an equal game that was registered later may have changed.
        self._handle.register(self.whole_name)

    def is_text(self, position: object) -> bool:
        """Whether this is notation. Where positions are strings, some are not their own."""
        if not isinstance(position, str):
            return False
        if position == "start" or not isinstance(self._start, str) or not self._is_left_out("parse"):
            return True
        return _positions.write(_positions.read(position, ""), "") == position

    def text(self, position: Any) -> str:
        """The notation of a position, or the notation itself."""
        if self.is_text(position):
            return str(position)
        if isinstance(self.game, OpenSpiel):
            return self.game.text(position)
        self._handle.admit(position)
        with self._calling(f"format({position!r})"):
            text = self.game.format(position)
        # A refusal of the text is reported when the table reads it.
        with self._calling(f"parse({text!r})"), contextlib.suppress(ValueError):
            read = self.game.parse(text.strip())
            if read == position:
                return text
            raise _make("broken_rule", f"in {self._name}, {position!r} is written {text!r}, which is read as {read!r}")
        return text

    @contextlib.contextmanager
    def _calling(self, call: str) -> Iterator[None]:
        try:
            yield
        except Error:
            raise
        except Exception as error:
            raise _make("broken_rule", f"in {self._name}, {call} raised {type(error).__name__}: {error}") from error

    def _is_left_out(self, method: str) -> bool:
        return getattr(getattr(self.game, method), "__func__", None) is getattr(Game, method)

    def _methods(self) -> dict[str, object]:
        methods = {name: getattr(self.game, name) for name in ("moves", "outcome", "parse", "format")}
        for name in ("layer", "symmetries", "to_move", "board"):
            methods[name] = None if self._is_left_out(name) else getattr(self.game, name)
        for name in ("row_labels", "column_labels"):
            methods[name] = [str(label) for label in getattr(self.game, name)]
        return {**methods, "start": self._start, "parses_plainly": self._is_left_out("parse")}

    def _scheme(self) -> dict[str, object]:
        start, packing = self._start, _packing(self.game.largest, self._start)
        return {
            "packing": packing,
            "is_bounded": self.game.largest is not None,
            "restore": None if _positions.is_plain(start) else functools.partial(_positions.like, start),
            "identity": self.game.identity if isinstance(self.game, OpenSpiel) else None,
        }


def check(game: _loading.Source) -> None:
    """Raise RuleError at the first broken rule, with the position that shows it. Every solve begins with this."""
    rules = Rules(game)
    _native.check(rules.register())


@functools.cache
def of_file(name: str) -> Rules:
    """For the command line, which holds them until it ends."""
    if hasattr(signal, "SIGUSR2"):
        # How a rule that takes no exception is shown.
        faulthandler.register(signal.SIGUSR2)
    return Rules(name)


def _packing(largest: int | tuple[int, ...] | None, start: object) -> int | list[int] | None:
    """The bits of a position, or of each of its items, if the start is made of whole numbers."""
    items = len(start) if isinstance(start, tuple) else 1
    is_numbers = _positions.is_whole(start) or _positions.is_flat(start)
    if largest is None:
        if not is_numbers or not 0 < items <= _KEY_BITS:
            return None
        widths = [_KEY_BITS // items] * items
    else:
        each = largest if isinstance(largest, tuple) else (largest,) * items
        if len(each) != items or not is_numbers or not all(isinstance(it, int) and it >= 0 for it in each):
            raise _make("bad_game", f"largest is {largest!r}, and needs a whole number for each number of {start!r}")
        widths = [max(number.bit_length(), 1) for number in each]
        if not 0 < sum(widths) <= _KEY_BITS:
            raise _make("bad_game", f"with `largest` a position has 1 to {_KEY_BITS} bits, and {start!r} does not fit")
    return widths if isinstance(start, tuple) else widths[0]


def _written(value: object) -> str:
    """An argument as a game's name can hold it, or nothing. The digest tells apart what this does not."""
    if isinstance(value, tuple | list | range | set | frozenset):
        parts = [_written(item) for item, _ in zip(value, range(_LONGEST_ARGUMENT), strict=False)]
        text = "+".join(sorted(parts) if isinstance(value, set | frozenset) else parts)
    else:
        text = str(value) if isinstance(value, numbers.Number | str | os.PathLike) else ""
    return re.sub(r"[^\w.+-]+", "_", text)[:_LONGEST_ARGUMENT]
