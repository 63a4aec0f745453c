"""The code and data that a game's rules refer to.

A table is checked against the rules, so nothing rests on this alone. It notices what a sample of a large game could
miss: an edit that matters in few positions, or a change to data while a table is open.
"""

import array
import collections
import contextlib
import copy
import dis
import enum
import functools
import hashlib
import importlib.util
import inspect
import numbers
import os
import re
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_BOXES = (list, dict, set, bytearray, collections.deque, array.array)
_ATOMS = (type(None), int, str, bytes, range, enum.Enum, numbers.Number)
_FILE = re.compile(r"[^\0\n]{0,1000}[\w-]\.(?!py$)[A-Za-z]\w{0,7}")
_MOST_WATCHED = 20_000
"""About how many values are compared before each use of a table."""


class Slot(NamedTuple):
    """A variable, an attribute or a container, and what it held."""

    read: Callable[[], Any]
    held: Any
    is_container: bool = False

    def has_changed(self) -> bool:
        return not _same([self.read()], [self.held])

    def has_only_grown(self) -> bool:
        """As a cache does."""
        now, then = self.read(), self.held
        is_dict = self.is_container and isinstance(then, dict)
        return is_dict and _same([now[key] for key in then if key in now], [*then.values()])


class Reach:
    def __init__(self, game: object) -> None:
        self._home = type(game).__module__.partition(".")[0]
        self._slots: list[Slot] = []
        self._sources: list[str] = []
        self.codes: list[CodeType] = []
        """Of the rules' functions, and of whatever decorates them."""
        self.variables: set[str] = set()
        """The environment variables that they seem to name."""
        self.files: set[str] = set()
        """Likewise the files, whether or not those are there."""
        found, seen = [game], {id(game)}
        for value in found:
            for part in self._parts(value):
                if not isinstance(part, _ATOMS) and id(part) not in seen:
                    seen.add(id(part))
                    found.append(part)
        folders = {os.path.dirname(it.co_filename) for it in self.codes if not it.co_filename.startswith(LIBRARIES)}
        values = [*(slot.held for slot in self._slots), *(it for code in self.codes for it in code.co_consts)]
        for name in values:
            if isinstance(name, os.PathLike) or (isinstance(name, str) and _FILE.fullmatch(name)):
                self.files.update(os.path.abspath(os.path.join(it, os.fsdecode(name))) for it in {"", *folders})

    def settle(self) -> str:
        """Forget what has changed as the rules ran, which is their own, and give a digest of the rest."""
        slots = [slot for slot in self._slots if not slot.has_changed()]
        self._slots, room = [], _MOST_WATCHED
        for slot in slots:
            if (size := 10 + (len(slot.held) if slot.is_container else 0)) <= room:
                self._slots.append(slot)
                room -= size
        data = [_plain(slot.held, slot.is_container) for slot in slots if slot.held is not None]
        return hashlib.sha256(repr([sorted(self._sources), sorted(data)]).encode()).hexdigest()

    def changes(self) -> list[Slot]:
        if _same([slot.read() for slot in self._slots], [slot.held for slot in self._slots]):
            return []
        return [slot for slot in self._slots if slot.has_changed()]

    def accept(self) -> None:
        """Go on from what is there now, and watch no cache."""
        slots = [slot for slot in self._slots if not (slot.has_changed() and slot.has_only_grown())]
        self._slots = [it._replace(held=copy.copy(it.read()) if it.is_container else it.read()) for it in slots]

    def _watch(self, readers: Iterable[Callable[[], Any]]) -> list[Any]:
        slots = [Slot(read, read()) for read in readers]
        self._slots += slots
        return [slot.held for slot in slots]

    def _names(self, space: Mapping[str, Any], names: Iterable[str]) -> list[Any]:
        return self._watch(functools.partial(space.get, name) for name in dict.fromkeys(names))

    def _parts(self, value: Any) -> Iterator[Any]:
        if isinstance(value, (*_BOXES, tuple, frozenset)):
            if isinstance(value, _BOXES):
                self._slots.append(Slot(lambda: value, copy.copy(value), is_container=True))
            yield from list(value.values() if isinstance(value, dict) else value)
        elif hasattr(type(value), "__array_interface__") and value.size <= _MOST_WATCHED:
            self._watch([value.tobytes])
        elif self._is_array(type(value)):
            # A tensor on another device refuses.
            with contextlib.suppress(TypeError, RuntimeError):
                cells = value.__array__()
                data = repr(cells.tolist()).encode() if cells.dtype.hasobject else cells.tobytes()
                self._sources.append(f"{cells.shape} {hashlib.sha256(data).hexdigest()}")
        elif isinstance(value, FunctionType) and self._is_ours(value.__globals__.get("__name__", "")):
            self._read_code(value.__code__)
            self._sources.append(_source(value.__code__))
            yield from self._names(value.__globals__, _globals(value.__code__))
            yield from self._watch([lambda: value.__defaults__, lambda: value.__kwdefaults__])
            for cell in value.__closure__ or ():
                with contextlib.suppress(ValueError):
                    yield from self._watch([functools.partial(getattr, cell, "cell_contents")])
        elif isinstance(value, type | ModuleType):
            if self._is_ours(value.__module__ if isinstance(value, type) else value.__name__):
                names = [name for name, it in vars(value).items() if name[:2] != "__" or isinstance(it, FunctionType)]
                yield from self._names(vars(value), names)
                yield from getattr(value, "__bases__", ())
        elif self._is_ours(type(value).__module__) or isinstance(value, SimpleNamespace):
            # An attribute that is set later hides its class's. That of a cached property changes nothing.
            shared = {name: it for cls in type(value).__mro__ for name, it in vars(cls).items() if name[:2] != "__"}
            space = getattr(value, "__dict__", {})
            names = [name for name in [*space, *shared] if not isinstance(shared.get(name), functools.cached_property)]
            yield from [*self._names(space, names), type(value)]
        else:
            if isinstance(value, FunctionType) and hasattr(value, "__wrapped__"):
                self.codes.append(value.__code__)
            wrapped = {"__wrapped__", "__func__", "__self__", "fget", "func"}.intersection(dir(value))
            yield from (getattr(value, name, None) for name in wrapped)

    def _read_code(self, code: CodeType) -> None:
        self.codes.append(code)
        if {"environ", "getenv"}.intersection(code.co_names):
            texts = (it for it in code.co_consts if isinstance(it, str))
            self.variables.update(it for it in texts if it.isidentifier() and it.isupper())
        for step in dis.get_instructions(code):
            # A module that is imported inside a function may not have run yet, so it counts as a file.
            if step.opname == "IMPORT_NAME" and self._is_ours(package := step.argval.partition(".")[0]):
                with contextlib.suppress(ImportError, ValueError):
                    spec = importlib.util.find_spec(package)
                    if spec and spec.origin and not spec.origin.startswith(LIBRARIES):
                        self.files.add(os.path.abspath(spec.origin))
            elif isinstance(step.argval, CodeType):
                self._read_code(step.argval)

    def _is_array(self, cls: type) -> bool:
        """A class of the rules' own is looked into like any other."""
        return hasattr(cls, "__array_interface__") or (hasattr(cls, "__array__") and not self._is_ours(cls.__module__))

    def _is_ours(self, module: str) -> bool:
        """Whether a module is part of the rules, and not of Python or of an installed package."""
        package, file = module.partition(".")[0], getattr(sys.modules.get(module), "__file__", None) or ""
        is_library = package in sys.stdlib_module_names or file.startswith(LIBRARIES)
        return package != "hindsolve" and (package in (self._home, "__main__") or not is_library)


def _same(one: list[Any], other: list[Any]) -> bool:
    """Lists take an object for equal to itself. Two arrays refuse to say."""
    try:
        return one == other
    except (ValueError, RuntimeError):
        return False


def _plain(value: Any, opens: bool = False) -> str:
    """Data as text. A container has a slot of its own, and counts elsewhere only by its kind, as any object does."""
    if isinstance(value, tuple | frozenset) or opens:
        parts = list(map(_plain, value.items() if isinstance(value, dict) else value))
        return repr(sorted(parts) if isinstance(value, set | frozenset | dict) else parts)
    return hex(value) if type(value) is int else repr(value) if isinstance(value, _ATOMS) else type(value).__name__


def _globals(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    yield from (name for inner in code.co_consts if isinstance(inner, CodeType) for name in _globals(inner))


def _source(code: CodeType) -> str:
    """Source lasts from one version of Python to the next. Where there is none, bytecode must do."""
    try:
        return inspect.getsource(code)
    except (OSError, SyntaxError):
        constants = [_source(it) if isinstance(it, CodeType) else _plain(it) for it in code.co_consts]
        return repr([code.co_code, code.co_names, constants])
