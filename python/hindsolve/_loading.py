"""Finding the game that a user means: rules, a game of OpenSpiel's, or a file that holds either."""

import ast
import importlib.util
import inspect
import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol, TypeAlias

from . import _openspiel
from .errors import _make
from .game import Game

Name: TypeAlias = str | os.PathLike[str]


class OpenSpielGame(Protocol):
    def new_initial_state(self) -> Any: ...


Source: TypeAlias = Name | Game[Any] | OpenSpielGame

_FILE = re.compile(r"(?P<path>.*?\.(?i:py))(:(?P<name>[^\W\d]\w*))?(\((?P<call>.*)\)|[,:](?P<options>.*))?")


def is_file(name: Name) -> bool:
    """Whether the name is FILE.py, perhaps with :NAME and arguments."""
    return _FILE.fullmatch(os.fspath(name)) is not None and not os.path.isdir(name)


def is_rules(game: object) -> bool:
    """Whether this is for `load`, and not the name of a table or a built-in game."""
    return not isinstance(game, str | os.PathLike) or is_file(game)


def load(game: object) -> Game[Any]:
    if isinstance(game, Game):
        return game
    if _openspiel.is_game(game):
        return _openspiel.OpenSpiel(game)
    if isinstance(game, type):
        raise TypeError(f"give a game, such as {game.__name__}(), and not its class")
    if not isinstance(game, str | os.PathLike):
        raise TypeError(f"a game is a name, a file, a hindsolve.Game or one of OpenSpiel's, not {game!r}")
    parts = _FILE.fullmatch(os.fspath(game))
    if not parts or not Path(parts["path"]).is_file():
        raise _make("bad_game", f"{parts['path'] if parts else game} is not a Python file")
    path = Path(parts["path"]).absolute()
    positional, named = _arguments(parts["call"] or parts["options"] or "")
    try:
        found = _choose(_run(path), parts["name"], path)
        if isinstance(found, type):
            return _make_game(found, positional, named)
    except Exception as error:
        if getattr(error, "kind", None) == "bad_game":
            raise
        raise _make("broken_rule", f"{game} raised {type(error).__name__}: {error}") from error
    if positional or named:
        raise _make("bad_game", f"{game} gives arguments, and only a class takes them")
    return load(found)


def _run(path: Path) -> ModuleType:
    module = ModuleType(path.stem)
    module.__file__, module.__spec__ = str(path), importlib.util.spec_from_file_location(path.stem, path)
    # As for a script, its neighbours can be imported. Its name lets pickle find it, but never hides another module.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    taken = sys.modules.get(path.stem) or importlib.util.find_spec(path.stem.replace(".", "_"))
    if taken is None or str(path) in (getattr(taken, "__file__", None), getattr(taken, "origin", None)):
        sys.modules[path.stem] = module
    # Cached bytecode would hide an edit that is made within a second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def _choose(module: ModuleType, wanted: str | None, path: Path) -> object:
    def is_class(it: object) -> bool:
        return isinstance(it, type) and issubclass(it, Game) and not inspect.isabstract(it)

    if wanted:
        found = [
            it for it in [vars(module).get(wanted)] if is_class(it) or isinstance(it, Game) or _openspiel.is_game(it)
        ]
    else:
        found = [it for it in vars(module).values() if is_class(it) and it.__module__ == module.__name__]
        found = found or list(filter(_openspiel.is_game, vars(module).values()))
    if len(found) != 1:
        choice = f"called {wanted}" if wanted else f"with start, moves and outcome, or a choice: {path.name}:NAME"
        raise _make("bad_game", f"{path.name} needs one Game {choice}")
    return found[0]


def _make_game(cls: type[Game[Any]], positional: list[Any], named: dict[str, Any]) -> Game[Any]:
    signature = inspect.signature(cls.__init__ if cls.__init__ is not object.__init__ else lambda _: None)
    try:
        signature.bind(None, *positional, **named)
    except TypeError as error:
        takes = ", ".join(list(signature.parameters)[1:]) or "none"
        how = f"arguments are given as in FILE.py,size=5, and it takes {takes}"
        raise _make("bad_game", f"{cls.__name__} cannot be made: {error}; {how}") from None
    return cls(*positional, **named)


def _arguments(text: str) -> tuple[list[Any], dict[str, Any]]:
    """As in a call. A value that is no literal is a string, and a word alone is that argument with True."""
    positional, named = list[Any](), dict[str, Any]()
    for part in filter(None, map(str.strip, re.findall(r"""(?:[(\[{].*?[)\]}]+|"[^"]*"|'[^']*'|[^,])+""", text))):
        name, equals, value = map(str.strip, part.partition("="))
        if name.isidentifier() and (equals or _value(name) == name):
            if name in named:
                raise _make("bad_game", f"the argument {name} is given twice")
            named[name] = _value(value) if equals else True
        else:
            positional.append(_value(part))
    return positional, named


def _value(text: str) -> Any:
    try:
        return ast.literal_eval(text.capitalize() if text.lower() in ("true", "false", "none") else text)
    except (SyntaxError, ValueError, TypeError):
        return text
