"""What tables answer with. The fields have the names of the command line's JSON."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeAlias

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
        return vars(self)[name]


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
    """A game's mistakes. An accuracy is the share of a side's moves that were none, or None if it made no move."""

    plies: int
    accuracy_first: float | None
    accuracy_second: float | None
    mistakes: list[Mistake]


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
