"""A digest of a game's rules: its attributes, its class, and all the code and data that they refer to.

Tables record it, so the way that it is made must not change. Source stands for code, as that lasts from one version of
Python to the next. Where there is none, or the file has been edited since it was imported, bytecode does.
"""

import ast
import copyreg
import dis
import enum
import functools
import hashlib
import importlib
import inspect
import linecache
import operator
import sys
import sysconfig
import warnings
from collections.abc import Callable, Iterable, Iterator
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

_ATOMS = (type(None), bool, float, complex, str, bytes, range, slice, type(...))
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))

_Bindings = tuple[Callable[[], Iterable[object]], tuple[object, ...]]
"""A way to read some attributes or variables, and the objects that they held."""


class Digest:
    """Sixteen hexadecimal digits, which change with anything that can change what the game's methods return."""

    def __init__(self, game: object, start: object) -> None:
        self._rules = (game, start)
        self.digits, self._bindings = self._take()

    def _take(self) -> tuple[str, list[_Bindings]]:
        walk = _Walk(type(self._rules[0]).__module__)
        return walk.of(self._rules)[:16], walk.bindings

    def still_holds(self) -> bool:
        """Quick, as it digests anew only after an attribute or a variable has been assigned to."""
        if all(
            len(now := tuple(read())) == len(then) and all(map(operator.is_, now, then))
            for read, then in self._bindings
        ):
            return True
        digits, bindings = self._take()
        if digits == self.digits:
            self._bindings = bindings
        return digits == self.digits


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
        self._files: dict[str, list[CodeType]] = {}
        self.bindings: list[_Bindings] = []

    def _watch(self, read: Callable[[], Iterable[object]]) -> None:
        self.bindings.append((read, tuple(read())))

    def _members(self, space: dict[str, Any], names: list[str]) -> dict[str, Any]:
        self._watch(lambda: map(space.get, names))
        return {name: _by_name(space[name]) for name in names if name in space}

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
            # It is held as data, so there is no telling which of its names are used.
            names = [name for name in vars(value) if not name.startswith("__") and self._is_ours(value.__name__)]
            return ["module", value.__name__, self.of(self._members(vars(value), names))]
        if isinstance(value, _Named):
            return ["module", value.name]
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
        if hasattr(value, "__dict__") and self._is_ours(type(value).__module__):
            self._watch(vars(value).values)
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
        self._watch(vars(cls).values)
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
        loaded = [it.argval for it in steps if it.opname == "LOAD_GLOBAL"]
        scope |= {name: function.__globals__.get(name) for name in loaded}
        self._watch(lambda: [*map(function.__globals__.get, loaded), *map(_content, function.__closure__ or ())])
        modules = [it for it in scope.values() if isinstance(it, ModuleType) and self._is_ours(it.__name__)]
        # The list grows, to follow a name such as package.module.function.
        for module in modules:
            inner = [it for it in map(vars(module).get, names) if isinstance(it, ModuleType) and it not in modules]
            modules += [it for it in inner if self._is_ours(it.__name__)]
        borrowed = [self._members(vars(module), names) for module in modules]
        scope = {name: _by_name(it) for name, it in scope.items()}
        return [self._code(function), self.of([scope, borrowed, function.__defaults__, function.__kwdefaults__])]

    def _code(self, function: FunctionType) -> str:
        code = function.__code__
        if code.co_filename not in self._files:
            linecache.checkcache(code.co_filename)
            self._files[code.co_filename] = _compiled(code.co_filename)
        compiled = self._files[code.co_filename]
        if code in compiled:
            return _lambda(code, compiled) if code.co_name == "<lambda>" else inspect.getsource(code)
        constants = [[it for it in part.co_consts if not isinstance(it, CodeType)] for part in _nested(code)]
        return self.of([constants, [(part.co_code, part.co_names) for part in _nested(code)]])

    def _is_ours(self, module: str) -> bool:
        """Whether a module is part of the rules, and not of Python or of an installed package."""
        package = module.partition(".")[0]
        if package in (self._home, "__main__"):
            return True
        file = getattr(sys.modules.get(module), "__file__", None) or ""
        return package not in (*sys.stdlib_module_names, "hindsolve") and not file.startswith(_LIBRARIES)


class _Named(NamedTuple):
    """A module that counts only by its name, as what the rules use of it is digested apart."""

    name: str


def _by_name(value: object) -> object:
    return _Named(value.__name__) if isinstance(value, ModuleType) else value


def _lambda(code: CodeType, compiled: list[CodeType]) -> str:
    """The source of all that begin on its line, and which of them it is. `inspect` gives only that line."""
    source, line = "".join(linecache.getlines(code.co_filename)), code.co_firstlineno
    with warnings.catch_warnings(action="ignore"):
        nodes = [it for it in ast.walk(ast.parse(source)) if isinstance(it, ast.Lambda) and it.lineno == line]
    neighbours = [it for it in compiled if (it.co_name, it.co_firstlineno) == (code.co_name, line)]
    return repr([neighbours.index(code), *(ast.get_source_segment(source, node) for node in nodes)])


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


def _compiled(file: str) -> list[CodeType]:
    with warnings.catch_warnings(action="ignore"):
        try:
            return list(_nested(compile("".join(linecache.getlines(file)), file, "exec", dont_inherit=True)))
        except (SyntaxError, ValueError):
            return []
