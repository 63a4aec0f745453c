"""A digest of a game's rules: its attributes, its class, and all the code and data that they refer to.

Tables record it, so the way that it is made must not change. Source stands for code, as that lasts from one version of
Python to the next. Where there is none, or the file has been edited since it was imported, bytecode does.
"""

import copyreg
import dis
import enum
import functools
import hashlib
import importlib
import inspect
import linecache
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

_ATOMS = (type(None), bool, float, complex, str, bytes, range, slice, type(...))
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def digest(game: object, start: object) -> str:
    """Sixteen hexadecimal digits, which change with anything that can change what the game's methods return."""
    return _Walk(type(game).__module__).of((game, start))[:16]


def _hash(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


class _Walk:
    def __init__(self, home: str) -> None:
        self._home = home.partition(".")[0]
        # Each object is kept, so that no other gets its id.
        self._seen: dict[int, tuple[object, str]] = {}
        self._files: dict[str, set[CodeType]] = {}

    def of(self, value: object) -> str:
        if type(value) is int:
            return hex(value)
        if type(value) in _ATOMS:
            return repr(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = (value, "a circle")
            self._seen[id(value)] = (value, _hash(*self._parts(value)))
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> list[str]:
        if type(value) in (tuple, list):
            return ["list", *map(self.of, value)]
        if isinstance(value, set | frozenset):
            return ["set", *sorted(map(self.of, value))]
        if type(value) is dict:
            return ["dict", *sorted(self.of(key) + self.of(item) for key, item in list(value.items()))]
        if isinstance(value, ModuleType):
            return ["module", value.__name__]
        if isinstance(value, enum.Enum):
            return ["member", value.name, self.of(value.value)]
        if isinstance(value, MethodType):
            return [self.of(value.__func__), self.of(value.__self__)]
        if isinstance(value, property):
            return [self.of(value.fget)]
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, functools.cached_property):
            return [self.of(value.func)]
        if hasattr(value, "__wrapped__") and not self._is_ours(type(value).__module__):
            return [self.of(value.__wrapped__)]
        if hasattr(value, "tolist") and hasattr(value, "dtype"):
            return ["array", self.of(value.tolist())]
        if self._is_ours(type(value).__module__) and hasattr(value, "__dict__") and _is_plain(type(value)):
            cached = {
                name for name in vars(value) if isinstance(getattr(type(value), name, None), functools.cached_property)
            }
            return [self.of(type(value)), self.of({name: it for name, it in vars(value).items() if name not in cached})]
        return self._pickled(value)

    def _pickled(self, value: object) -> list[str]:
        """What pickle would save. Something that it cannot, such as a lock, counts by its type."""
        try:
            saved = copyreg.dispatch_table.get(type(value), lambda it: it.__reduce_ex__(2))(value)
        except Exception:
            saved = ""
        parts = [saved] if isinstance(saved, str) else [list(it) if isinstance(it, Iterator) else it for it in saved]
        return [self.of(type(value)), *map(self.of, parts)]

    def _class(self, cls: type) -> list[str]:
        if not self._is_ours(cls.__module__):
            return ["class", cls.__name__]
        members = {
            name: member
            for name, member in vars(cls).items()
            if name != "_abc_impl" and (not name.startswith("__") or isinstance(member, FunctionType))
        }
        return [self.of(members), *(self.of(base) for base in cls.__bases__ if self._is_ours(base.__module__))]

    def _function(self, function: FunctionType) -> list[str]:
        if not self._is_ours(function.__globals__.get("__name__", "")):
            return ["function", function.__name__, self.of(getattr(function, "__wrapped__", None))]
        steps = [step for code in _nested(function.__code__) for step in dis.get_instructions(code)]
        names = sorted({name for code in _nested(function.__code__) for name in code.co_names})
        scope = dict(zip(function.__code__.co_freevars, map(_content, function.__closure__ or ()), strict=True))
        scope |= {it.argval: _module(it.argval) for it in steps if it.opname == "IMPORT_NAME"}
        scope |= {it.argval: function.__globals__.get(it.argval) for it in steps if it.opname == "LOAD_GLOBAL"}
        modules = [it for it in scope.values() if isinstance(it, ModuleType) and self._is_ours(it.__name__)]
        borrowed = [{name: vars(module)[name] for name in names if name in vars(module)} for module in modules]
        return [self._code(function), self.of([scope, borrowed, function.__defaults__, function.__kwdefaults__])]

    def _code(self, function: FunctionType) -> str:
        code = function.__code__
        if code.co_filename not in self._files:
            linecache.checkcache(code.co_filename)
            self._files[code.co_filename] = _compiled(code.co_filename)
        if code in self._files[code.co_filename]:
            return inspect.getsource(code)
        constants = [[it for it in part.co_consts if not isinstance(it, CodeType)] for part in _nested(code)]
        return self.of([constants, [(part.co_code, part.co_names) for part in _nested(code)]])

    def _is_ours(self, module: str) -> bool:
        """Whether a module is part of the rules, and not of Python or of an installed package."""
        package = module.partition(".")[0]
        if package in (self._home, "__main__"):
            return True
        file = getattr(sys.modules.get(module), "__file__", None) or ""
        return package not in (*sys.stdlib_module_names, "hindsolve") and not file.startswith(_LIBRARIES)


def _is_plain(cls: type) -> bool:
    """Whether all of an instance is in its `__dict__`."""
    return not any(vars(base).get("__slots__") or base.__module__ == "builtins" for base in cls.__mro__[:-1])


def _content(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return None


def _module(name: str) -> ModuleType | None:
    """What an import inside a function will find."""
    try:
        return importlib.import_module(name)
    except (ImportError, ValueError):
        return None


def _compiled(file: str) -> set[CodeType]:
    with warnings.catch_warnings(action="ignore"):
        try:
            return set(_nested(compile("".join(linecache.getlines(file)), file, "exec", dont_inherit=True)))
        except (SyntaxError, ValueError):
            return set()
