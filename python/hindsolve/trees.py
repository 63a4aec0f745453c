"""General-sum game trees."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, TypeAlias

from . import _checks, _native

Number: TypeAlias = int | float | Fraction | str
Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True, repr=False)
class Tree:
    """The report of `hindsolve tree`. Its JSON's fields are attributes too, with exact numbers as text."""

    json: dict[str, Any]
    text: str
    svg: str

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("json", ()):
            raise AttributeError(name)
        return self.json[name]

    def __getitem__(self, name: str) -> Any:
        return self.json[name]

    def __repr__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg


def tree(
    game: Source,
    *,
    set: Mapping[str, Number] | None = None,
    ties: Literal["first", "last", "kind", "spiteful", "cautious"] = "first",
    tremble: Number | None = None,
    level: int | None = None,
    doubt: Number | None = None,
    forward: bool = False,
    count: bool = True,
    steps: bool = False,
    normal_form: bool = False,
    threats: bool = False,
    sweep: tuple[str, Number, Number] | None = None,
    compare: Source | None = None,
) -> Tree:
    """Solve a game tree: a file, a family such as "centipede:moves=6", YAML or .efg text, or that YAML as a dict.

    The options are those of `hindsolve tree`, and a `sweep` is a parameter's name and its two ends.
    """
    fields, text, svg = _native.tree(
        {
            "game": _read(game),
            "compare": None if compare is None else _read(compare),
            "set": [(name, str(value)) for name, value in (set or {}).items()],
            "sweep": sweep and tuple(map(str, sweep)),
            "ties": ties,
            "tremble": None if tremble is None else str(tremble),
            "level": _checks.count("level", level),
            "doubt": None if doubt is None else str(doubt),
            "forward": forward,
            "count": count,
            "steps": steps,
            "normal_form": normal_form,
            "threats": threats,
        }
    )
    return Tree(json.loads(fields), text, svg)


def _read(game: Source) -> tuple[str, bytes | None]:
    if isinstance(game, Mapping):
        return "the game", json.dumps(game, default=str, indent=1, ensure_ascii=False).encode()
    if isinstance(game, str) and ("\n" in game or game.startswith("{")):
        return "the game", game.encode()
    family = os.fspath(game).partition(":")[0]
    if isinstance(game, str) and not os.path.isfile(game) and family.replace("-", "").isalpha():
        return game, None
    return os.fspath(game), Path(game).read_bytes()
