"""What tables answer with. The fields have the names of the command line's JSON."""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeAlias

from .errors import _make

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Value: TypeAlias = Literal["win", "draw", "loss"]


class _Record:
    __match_args__: ClassVar[tuple[str, ...]]

    @classmethod
    def _read(cls, row: Mapping[str, Any]) -> Self:
        return cls(**{name: row[name] for name in cls.__match_args__ if name in row})

    def __getitem__(self, name: str) -> Any:
        """A field by its name, as in the JSON."""
        return getattr(self, name) if isinstance(getattr(type(self), name, None), property) else vars(self)[name]


@dataclass(frozen=True)
class RankedMove(_Record):
    """A legal move, and what it is worth to the player who makes it."""

    move: str
    value: Value
    plies_to_end: int | None = None
    score: int | None = None
    margin: int | None = None
    keeps_turn: bool = False
    ends_game: bool = False
    plies_to_zeroing: int | None = None


@dataclass(frozen=True)
class Answer(_Record):
    """A position's value for the side to move, with its moves, best first. What does not apply is None."""

    game: str
    position: str
    finished: bool
    value: Value
    plies_to_end: int | None = None
    score: int | None = None
    margin: int | None = None
    to_move: str | None = None
    moves: tuple[RankedMove, ...] = ()
    explanation: str | None = None
    best_line: list[str] | None = None
    best_move: str | None = None
    """The table's own choice among `best_moves`, which makes progress."""
    notes: tuple[str, ...] = ()
    plies_to_zeroing: int | None = None
    best_line_finished: bool | None = None

    @classmethod
    def _read(cls, row: Mapping[str, Any]) -> Self:
        moves = tuple(map(RankedMove._read, row.get("moves", ())))
        return super()._read({**row, "moves": moves, "notes": tuple(row.get("notes", ()))})

    @property
    def best_moves(self) -> list[str]:
        """The moves that are as good as the first."""
        worth = [(move.value, move.plies_to_end, move.plies_to_zeroing, move.margin) for move in self.moves]
        return [move.move for move, its in zip(self.moves, worth, strict=True) if its == worth[0]]

    @property
    def good_moves(self) -> list[str]:
        """The moves that keep the value, however slow the win or small the margin."""
        return [move.move for move in self.moves if move.value == self.value]


@dataclass(frozen=True)
class Sample(Answer):
    """An answer, with the number of plies that led to it and in Connect their columns."""

    ply: int = 0
    played: str | None = None


@dataclass(frozen=True)
class Mistake(_Record):
    """A move that lowered its player's value or margin. `ply` counts a game's moves from 1."""

    ply: int
    side: Literal["first", "second"]
    move: str
    before: Value
    after: Value
    best: list[str]
    margin_before: int | None = None
    margin_after: int | None = None


@dataclass(frozen=True)
class Review(_Record):
    """A game's mistakes. An accuracy is the share of a side's moves that were none, or None if it made no move.

    A decision is a move in a position where some move was a mistake.
    """

    plies: int
    accuracy_first: float | None
    accuracy_second: float | None
    mistakes: list[Mistake]
    moves_first: int = 0
    moves_second: int = 0
    decisions_first: int = 0
    decisions_second: int = 0
    decision_accuracy_first: float | None = None
    decision_accuracy_second: float | None = None

    @property
    def accuracy(self) -> float | None:
        """Of both sides."""
        return _accuracy(self.plies, len(self.mistakes))

    @property
    def decision_accuracy(self) -> float | None:
        """Of both sides."""
        return _accuracy(self.decisions_first + self.decisions_second, len(self.mistakes))

    @classmethod
    def total(cls, reviews: Iterable[Review]) -> Self:
        """Several games as one, as `hindsolve review --total` adds them up."""
        games = list(reviews)
        mistakes = [mistake for game in games for mistake in game.mistakes]
        row: dict[str, Any] = {"plies": sum(game.plies for game in games), "mistakes": mistakes}
        for side in ("first", "second"):
            wrong = sum(mistake.side == side for mistake in mistakes)
            for count, share in [("moves", "accuracy"), ("decisions", "decision_accuracy")]:
                row[f"{count}_{side}"] = sum(game[f"{count}_{side}"] for game in games)
                row[f"{share}_{side}"] = _accuracy(row[f"{count}_{side}"], wrong)
        return cls(**row)


def _accuracy(moves: int, mistakes: int) -> float | None:
    return (moves - mistakes) / moves if moves else None


@dataclass(frozen=True)
class Counts(_Record):
    """Positions by their value for the side to move: of a layer, of a side, or all."""

    wins: int
    draws: int
    losses: int
    layer: int | None = None
    to_move: str | None = None
    longest_win: int | None = None


@dataclass(frozen=True)
class Stats(_Record):
    """A table's counts. `sides` has each side's, where the table's positions tell who is to move."""

    game: str
    layers: list[Counts]
    sides: list[Counts]
    total: Counts
    longest_win: int | None
    complete: bool
    margins: dict[int, int]
    """With points, how many positions have each margin still to come."""
    scope: str | None = None

    @classmethod
    def _read(cls, row: Mapping[str, Any]) -> Self:
        rows = {name: list(map(Counts._read, row.get(name, ()))) for name in ("layers", "sides")}
        margins = {it["margin"]: it["positions"] for it in row.get("margins", ())}
        return super()._read({**row, **rows, "total": Counts._read(row["total"]), "margins": margins})


@dataclass(frozen=True)
class BestPlay(_Record):
    """What the start is worth to the side that moves first."""

    value: Value
    plies_to_end: int | None
    margin: int | None
    to_move: str | None
    legal_moves: int
    best_moves: list[str]
    good_moves: list[str]


@dataclass(frozen=True)
class Games(_Record):
    """How many games the `first` player won, how many the `second`, and how many were `drawn`."""

    played: int
    skill_first: float
    skill_second: float
    first: int
    second: int
    drawn: int
    endless: int
    mean_plies: float
    mean_margin: float | None
    decisions: int
    """The positions in which some move gave the value away."""
    only_moves: int
    """Those of them in which all but one did."""


@dataclass(frozen=True)
class Balance(_Record):
    """The result of best play, of the `games` that were asked for, and of those at skill 0 and at skill 0.5."""

    game: str
    best_play: BestPlay
    games: Games
    random_games: Games
    middling_games: Games

    @classmethod
    def _read(cls, row: Mapping[str, Any]) -> Self:
        games = {name: Games._read(it) for name, it in row.items() if name.endswith("games")}
        return super()._read({**row, **games, "best_play": BestPlay._read(row["best_play"])})


@dataclass(frozen=True)
class Info(_Record):
    """What a table is. Equal digests mean equal tables."""

    game: str
    method: str
    distance: bool
    start: str | None
    keep_every: int
    complete: bool
    table_bytes: int
    digest: str | None
    keep_to: int | None = None


@dataclass(frozen=True)
class Estimate(_Record):
    """What a solve would take. `obstacle` says why it would not fit this machine, and None is not known."""

    game: str
    method: str
    threads: int
    seconds: float | None
    memory_bytes: int | None
    least_memory_bytes: int | None
    peak_disk_bytes: int | None
    table_bytes: int | None
    positions: int | None
    fits: bool | None
    obstacle: str | None
    basis: str
    note: str | None


@dataclass(frozen=True, eq=False)
class Labels(_Record):
    """Arrays with a row for each position. Those that the table or the call does not give are None."""

    value: NDArray[np.int8]
    """1, 0 or -1 for the side to move, and -2 in a masked row."""
    valid: NDArray[np.bool_]
    """False in a masked row."""
    finished: NDArray[np.bool_]
    plies_to_end: NDArray[np.int32] | None = None
    """-1 for a draw."""
    score: NDArray[np.int32] | None = None
    margin: NDArray[np.int32] | None = None
    moves: list[str] | None = None
    """The move that each column of the arrays below stands for."""
    legal: NDArray[np.bool_] | None = None
    move_values: NDArray[np.int8] | None = None
    """For the player who makes the move, and -2 where it is not legal, so that `argmax` finds a best one."""
    move_plies_to_end: NDArray[np.int32] | None = None
    move_scores: NDArray[np.int32] | None = None
    """The least int32 where the move is not legal, as in `move_margins`."""
    move_margins: NDArray[np.int32] | None = None

    def __len__(self) -> int:
        return len(self.value)

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """Flat columns: `value` and the like, then `legal_MOVE`, `value_MOVE` and so on for each move."""
        own = ("value", "valid", "finished", "plies_to_end", "score", "margin")
        columns = {name: self[name] for name in own if self[name] is not None}
        of_moves = {
            "legal": self.legal,
            "value": self.move_values,
            "plies_to_end": self.move_plies_to_end,
            "score": self.move_scores,
            "margin": self.move_margins,
        }
        for name, array in of_moves.items():
            if array is not None:
                columns |= {f"{name}_{move}": array[:, at] for at, move in enumerate(self.moves or ())}
        return columns

    def to_frame(self, **more: Any) -> Any:
        """`to_dict` as a pandas DataFrame, after any columns of your own, such as `position=texts`.

        Those go by row, whatever their index. An array of boards gives each row a flat list.
        """
        from . import _arrays

        own, labels = {name: _arrays.column(values) for name, values in more.items()}, self.to_dict()
        if taken := [name for name in own if name in labels]:
            raise _make("bad_request", f"the labels have a column {taken[0]!r} already; give yours another name")
        return importlib.import_module("pandas").DataFrame(own | labels)
