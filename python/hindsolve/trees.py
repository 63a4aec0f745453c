"""General-sum game trees."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, TypeAlias

from . import _checks, _native
from .errors import _make

Number: TypeAlias = int | float | Fraction | str
Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True, repr=False)
class Tree:
    """The report of `hindsolve tree`. Its JSON's fields are attributes too, with exact numbers as text."""

    json: dict[str, Any]
    text: str
    svg: str
    """The tree, or the plot of an evolution or a sweep."""
    step_pictures: tuple[str, ...] = ()
    """With `steps`, the bare tree and then each step of the folding back, as SVG."""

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
    backward: bool = False,
    evolve: bool = False,
    mutation: Number | Iterable[Number] | None = None,
    shares: Mapping[str, Iterable[Number]] | Iterable[Iterable[Number]] | None = None,
    unsolved: bool = False,
    count: bool = True,
    steps: bool = False,
    normal_form: bool = False,
    threats: bool = False,
    sweep: tuple[str, Number, Number] | None = None,
    compare: Source | None = None,
) -> Tree:
    """Solve a game tree: a file, a name such as "entry" or "centipede:moves=6", YAML or .efg text, or YAML as a dict.

    The options are those of `hindsolve tree`, and a `sweep` is a parameter's name and its two ends. `shares` has the
    proportions of a player's plans, by the player's name or for each player in turn.
    """
    if not evolve and (mutation is not None or shares is not None):
        raise _make("bad_request", "mutation and shares need evolve=True")
    lists = (
        shares.items() if isinstance(shares, Mapping) else [(None, own) for own in ([] if shares is None else shares)]
    )
    fields, text, svg, step_pictures = _native.tree(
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
            "backward": backward,
            "evolve": evolve,
            "mutation": [] if mutation is None else _texts(mutation),
            "shares": [(player, _texts(own)) for player, own in lists],
            "unsolved": unsolved,
            "count": count,
            "steps": steps,
            "normal_form": normal_form,
            "threats": threats,
        }
    )
    return Tree(json.loads(fields), text, svg, tuple(step_pictures))


def tree_examples() -> dict[str, str]:
    """The games that `tree` knows by name, each as YAML."""
    return dict(_native.tree_examples())


def _texts(numbers: Number | Iterable[Number]) -> list[str]:
    if isinstance(numbers, str) or not isinstance(numbers, Iterable):
        return [str(numbers)]
    return [str(number) for number in numbers]


def _read(game: Source) -> tuple[str, bytes | None]:
    if isinstance(game, Mapping):
        return "the game", json.dumps(game, default=str, indent=1, ensure_ascii=False).encode()
    if isinstance(game, str) and ("\n" in game or game.startswith("{")):
        return "the game", game.encode()
    family = os.fspath(game).partition(":")[0]
    if isinstance(game, str) and not os.path.isfile(game) and family.replace("-", "").isalpha():
        return game, None
    return os.fspath(game), Path(game).read_bytes()
