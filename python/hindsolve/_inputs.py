"""The files and environment variables that a game's rules read.

A table's name must cover them before the solve begins. So they are those that the rules read near their start, and
those that their code names. Rules that go on to read any other are stopped.
"""

import contextlib
import functools
import hashlib
import os
import sys
import weakref
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any, NamedTuple

from ._reach import LIBRARIES, Reach

_SMALL_BYTES = 1 << 16
"""A larger file is read again only once its size or times have changed."""
_NO_PART_OF_PLAY = ("__init__", "parse", "format", "board", "to_move")
_PACKAGE = os.path.dirname(__file__)
_WATCHING: list[weakref.ref["Inputs"]] = []


class Input(NamedTuple):
    name: str
    is_file: bool

    def __str__(self) -> str:
        return f"the {'file' if self.is_file else 'environment variable'} {self.name}"

    def content(self) -> str | None:
        if not self.is_file:
            return os.environ.get(self.name)
        with contextlib.suppress(OSError):
            if os.path.isfile(self.name):
                status = os.stat(self.name)
                digest = _digest.__wrapped__ if status.st_size <= _SMALL_BYTES else _digest
                return digest(self.name, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        return None


class Inputs:
    def __init__(self, game: object, reach: Reach) -> None:
        self._game, self._codes = game, {id(code): code for code in reach.codes}
        named = [*(Input(name, True) for name in reach.files), *(Input(name, False) for name in reach.variables)]
        self._held = {it: it.content() for it in named}
        self._read: set[Input] = set()
        self._disown: Callable[[str], None] | None = None
        _listen()
        _WATCHING.append(weakref.ref(self, _WATCHING.remove))

    def __bool__(self) -> bool:
        return bool(self._read) or any(content is not None for content in self._held.values())

    def digest(self) -> str:
        """Of what is there. It leaves out folders, so that rules may move with their data."""
        there = [(os.path.basename(it.name), held) for it, held in sorted(self._held.items()) if held is not None]
        return hashlib.sha256(repr(there).encode()).hexdigest() if there else ""

    def close(self, disown: Callable[[str], None]) -> None:
        """From now on `disown` is told of any reading that the digest does not cover."""
        self._disown = disown

    def changes(self) -> list[Input]:
        return [it for it, held in list(self._held.items()) if it.content() != held]

    def accept(self) -> None:
        self._held = {it: it.content() for it in list(self._held)}

    def _note(self, read: Input, is_written: bool) -> None:
        if is_written:
            if read not in self._read:
                self._held.pop(read, None)
            return
        self._read.add(read)
        if not self._disown:
            self._held.setdefault(read, read.content())
        elif read not in self._held:
            remedy = "read it in start() too, so that their tables are held to it"
            self._disown(f"the rules read {read} only far from their start; {remedy}")
        elif read.content() != self._held[read]:
            self._disown(f"{read} has changed while the rules were in use; solve them anew")


@functools.lru_cache
def _digest(path: str, _stamp: tuple[int, ...]) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@functools.cache
def _listen() -> None:
    def hear(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "sqlite3.connect") and _WATCHING and isinstance(arguments[0], str | bytes | os.PathLike):
            is_written = event == "open" and bool(arguments[2] & (os.O_WRONLY | os.O_TRUNC))
            for inputs in _callers(_calls(sys._getframe().f_back)):
                path = os.path.abspath(os.fsdecode(arguments[0]))
                # Python reads source to show a warning.
                if not path.endswith(".py"):
                    inputs._note(Input(path, True), is_written)

    # Reading a variable raises no audit event.
    class Environment(os._Environ[str]):
        def __getitem__(self, name: str) -> str:
            calls = _calls(sys._getframe().f_back) if _WATCHING and isinstance(name, str) else []
            readers = (it for it in calls if it.f_globals.get("__name__") not in ("os", "collections.abc"))
            reader = next(readers, None)
            for inputs in _callers(calls):
                # A library's own settings are no part of the rules.
                if reader and (
                    id(reader.f_code) in inputs._codes or not reader.f_code.co_filename.startswith(LIBRARIES)
                ):
                    inputs._note(Input(name, False), False)
            return super().__getitem__(name)

    sys.addaudithook(hear)
    os.environ.__class__ = Environment


def _calls(frame: FrameType | None) -> list[FrameType]:
    """The calls under way since this package's last, innermost first. There are none during an import."""
    calls = []
    while frame and os.path.dirname(frame.f_code.co_filename) != _PACKAGE:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return []
        calls.append(frame)
        frame = frame.f_back
    return calls


def _callers(calls: list[FrameType]) -> Iterable[Inputs]:
    """Those whose rules are being played. Games of one class are told apart by `self`."""
    if not calls or calls[-1].f_code.co_name in _NO_PART_OF_PLAY:
        return []
    alike = [it for watched in _WATCHING[:] if (it := watched()) is not None and id(calls[-1].f_code) in it._codes]
    values = {id(value) for call in calls for value in call.f_locals.values()} if alike else set()
    return [it for it in alike if id(it._game) in values] or alike
