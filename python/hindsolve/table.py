"""An open table."""

from __future__ import annotations

import json
import operator
import os
import secrets
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, overload

from . import _checks, _native, _picture
from ._loading import Name, Source, is_rules
from ._rules import Rules
from .errors import BadPositionError, UnfinishedError, _make
from .records import Answer, Balance, Info, Labels, Mistake, Review, Sample, Stats, Value

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Layout: TypeAlias = Literal["kaggle", "pettingzoo", "openspiel", "openspiel-egocentric"]
Moves: TypeAlias = Sequence[int] | Sequence[str]


def open(table: Source, *, rules: Source | None = None) -> Table:
    """Open a folder, a packed file or a game, as the command line does.

    A game with no table is solved when it is first asked about, if that is quick. The folder of a game in Python
    needs its `rules`: the game, or its file.
    """
    return Table(table, rules=rules)


class Table:
    """A solved game. Threads may share one, and it may be pickled or used after a fork."""

    def __init__(self, table: Source, *, rules: Source | None = None) -> None:
        held = Rules(table) if is_rules(table) else None if rules is None else Rules(rules)
        name = held.register() if held else ""
        self._open(table if isinstance(table, str | os.PathLike) and not is_rules(table) else name, held)

    @classmethod
    def _of(cls, table: Name, rules: Rules | None) -> Self:
        opened = cls.__new__(cls)
        opened._open(table, rules)
        return opened

    def _open(self, table: Name, rules: Rules | None) -> None:
        self._name, self._rules, self._native = table, rules, _native.Table(table, False)
        if rules and not rules.may_answer(self.game):
            raise _make("incompatible", f"this table is of {self.game}, and the rules are {rules.whole_name}")
        if not rules and self.game.startswith("python:"):
            # Rules that another table holds would be watched by nobody.
            raise _make("incompatible", f"the rules of {self.game} are in Python; give them as `rules=`")
        if rules and rules.may_have_changed_unseen(self.game) and json.loads(self._native.info())["complete"]:
            # Each row is held against its own moves.
            for _ in _rows(self._native.export(None, None, True), sys.maxsize):
                pass
        self._from_zero: _native.Table | None = None
        self.path: Path | None = self._native.path
        """The folder or file that the table was found in."""

    @property
    def game(self) -> str:
        """The game's whole name, such as `connect:7x6`."""
        return self._native.game

    @property
    def info(self) -> Info:
        """What `hindsolve info` says."""
        row = json.loads(self._counting(None).info())
        return Info._read({**row, "start": row["from"]})

    def query(self, position: object = "start", *, first_column: int | None = None, line: bool = False) -> Answer:
        """The value of a position and of each of its moves. With `line`, it is played out too.

        A position is text, a list of the moves played, or in a game in Python the position itself. Connect's columns
        count from `first_column`, in the answer too: from 1 in text unless it says otherwise, and with no default in
        a list of numbers.
        """
        native = self._counting(first_column)
        return Answer._read(json.loads(native.query(*self._reached(position, first_column), line)))

    def move(
        self,
        position: object = "start",
        *,
        skill: float = 1.0,
        seed: int | None = None,
        first_column: int | None = None,
    ) -> str | None:
        """One of the best moves with the probability `skill`, and otherwise any; None once the game is over.

        The position is given as to `query`. A position and a `seed` fix the move, and one seed may serve a whole game.
        """
        native, seed = self._counting(first_column), secrets.randbits(64) if seed is None else seed
        return native.choose(*self._reached(position, first_column), skill, _checks.large_count("seed", seed))

    def label(
        self,
        positions: ArrayLike | Iterable[str],
        *,
        layout: Layout | None = None,
        moves: bool | Sequence[str] = True,
        to_move: ArrayLike | None = None,
        errors: Literal["raise", "mask"] = "raise",
        first_column: int | None = None,
        threads: int | None = None,
    ) -> Labels:
        """The values of many positions, and unless `moves` is False of their moves, as arrays.

        Positions are texts, or in Connect, m,n,k and game files boards of the shape [n, rows, columns] or flat: top row
        first, with 0, 1 for the first player, and 2 or -1 for the second. Where a side has several kinds of piece they
        are 1, 2... and -1, -2... in the order of their letters, and a block is 99. Where a board does not tell who
        moves, `to_move` does: 1, or 2 or -1, for all boards or for each. Observation planes need their `layout`.

        `moves` may list the moves' columns. A position that is blank, not legal or not in the table raises an error
        with its row; with `errors="mask"` its `valid` is False.
        """
        from . import _arrays

        if errors not in ("raise", "mask"):
            raise _make("bad_request", f"errors is 'raise' or 'mask', not {errors!r}")
        if isinstance(positions, str | bytes) or not isinstance(positions, Iterable):
            raise TypeError("label takes a list of positions, and query takes one")
        given = _arrays.rows(positions)
        native, shape = self._counting(first_column), self._native.shape
        columns = _checks.columns(moves)
        moves = bool(moves if columns is None else columns)
        options = {"moves": moves, "columns": columns, "mask": errors == "mask", "threads": _checks.threads(threads)}
        if shape and (layout or _arrays.are_boards(given)):
            boards = _arrays.cells(given, layout, self.game, *shape)
            sides = None if to_move is None else _arrays.sides(to_move, len(boards))
            table, names = native.label_boards(boards, sides, options)
        elif layout or to_move is not None:
            raise _make("bad_request", f"layout and to_move are for arrays; these positions of {self.game} are text")
        else:
            texts = [self._row(_arrays.plain(it), row, errors == "mask") for row, it in enumerate(given)]
            table, names = native.label_texts(texts, options)
        distances, points = native.holds()
        scores = distances and self._native.has_columns
        return _arrays.labels(table, names if moves else None, distances=distances, scores=scores, points=points)

    def sample(
        self,
        n: int,
        *,
        ply: int | None = None,
        seed: int = 0,
        unique: bool = False,
        value: Value | None = None,
        min_distance: int = 0,
        distance: int | None = None,
        only_move: bool = False,
        skill: float = 0.0,
        first_column: int | None = None,
    ) -> list[Sample]:
        """So many unfinished positions, each from a game of its own, as `hindsolve sample` draws them.

        A move is a best one with the probability `skill`, and otherwise any. `min_distance` leaves out the wins and
        losses that end in fewer plies. For puzzles, `distance` gives those that end in exactly so many, and `only_move`
        positions in which one move alone keeps the value.
        """
        options = {
            "ply": _checks.count("ply", ply),
            "seed": _checks.large_count("seed", seed),
            "unique": unique,
            "value": value,
            "min_distance": _checks.count("min_distance", min_distance),
            "distance": _checks.count("distance", distance),
            "only_move": bool(only_move),
            "skill": skill,
        }
        rows = self._counting(first_column).sample(_checks.large_count("n", n), options)
        return list(map(Sample._read, _rows(rows, n)))

    def export(
        self,
        *,
        value: Value | None = None,
        ply: int | None = None,
        limit: int | None = None,
        moves: bool = False,
        first_column: int | None = None,
    ) -> Iterator[Answer]:
        """Stream the table's positions: all, or those with this value or after this many plies."""
        _checks.large_count("limit", limit)
        rows = self._counting(first_column).export(value, _checks.count("ply", ply), moves)
        return map(Answer._read, _rows(rows, sys.maxsize if limit is None else limit))

    def review(self, game: str | Moves, *, start: str | None = None, first_column: int | None = None) -> Review:
        """Grade one game: a line of `hindsolve review`'s file, or a list of moves. It may begin at another `start`."""
        native, root = self._counting(first_column), None if start is None else self._text(start)
        if isinstance(game, str):
            row = json.loads(native.review(game if root is None else f"{root} moves {game}", None))
        else:
            if root is None:
                self._require_whole("say where the game begins, as with start='start' for there")
            row = json.loads(native.review(root or "start", self._moves(game, first_column)))
        return Review._read({**row, "mistakes": [Mistake._read(mistake) for mistake in row["mistakes"]]})

    @overload
    def stats(self, *, to_ply: int | None = None, up_to_symmetry: bool = False) -> Stats: ...

    @overload
    def stats(
        self,
        games: int | None = None,
        *,
        skill: float | Sequence[float] | None = None,
        seed: int | None = None,
        first_column: int | None = None,
    ) -> Balance: ...

    def stats(
        self,
        games: int | None = None,
        *,
        skill: float | Sequence[float] | None = None,
        seed: int | None = None,
        first_column: int | None = None,
        to_ply: int | None = None,
        up_to_symmetry: bool = False,
    ) -> Stats | Balance:
        """The table's counts, as `hindsolve stats` gives them, or with `games`, `skill` or `seed` the game's balance.

        `skill` is one for both players, or the first's and the second's. By default 1,000 games are played at random.
        """
        native = self._counting(first_column)
        if games is None and skill is None and seed is None:
            return Stats._read(json.loads(native.count(_checks.large_count("to_ply", to_ply), bool(up_to_symmetry))))
        if to_ply is not None or up_to_symmetry:
            raise _make("bad_request", "to_ply and up_to_symmetry are for counts, not for games")
        skills = [] if skill is None else list(skill) if isinstance(skill, Iterable) else [skill]
        games, seed = _checks.large_count("games", games), _checks.large_count("seed", seed or 0)
        return Balance._read(json.loads(native.balance(games, skills, seed)))

    def verify(self, samples: int | None = None) -> int:
        """Check every file, and that values follow from their moves', as `hindsolve verify --deep` does.

        Give the number of positions checked, or raise DamagedError.
        """
        return self._counting(None).verify(_checks.large_count("samples", samples))

    def picture(self, position: object = "start", *, first_column: int | None = None) -> _picture.Picture:
        """A position's board and its moves' values, as SVG that a notebook shows."""
        answer = self.query(position, first_column=first_column)
        return _picture.draw(answer, self._counting(first_column).board(answer.position))

    def _repr_svg_(self) -> str | None:
        try:
            return self.picture().svg
        except (BadPositionError, UnfinishedError):
            return None

    def __repr__(self) -> str:
        return f"<hindsolve.Table of {self.game}{f' in {self.path}' if self.path else ''}>"

    def __reduce__(self) -> tuple[Callable[..., Table], tuple[object, ...]]:
        return _unpickle, (self.path or self._name, self._rules and self._rules.source, self.game)

    def _require_whole(self, remedy: str) -> None:
        """Moves from the game's start may be legal from a later root too, and lead somewhere else."""
        if self.path and self.info.start is not None:
            raise _make("bad_request", f"this table was solved from {self.info.start}: {remedy}")

    def _counting(self, first_column: int | None) -> _native.Table:
        _checks.first_column(first_column)
        if self._rules:
            self._rules.renew()
        if first_column != 0 or not self._native.has_columns:
            return self._native
        if self._from_zero is None:
            again = _native.Table(self.path or self._name, True)
            _require_game(again, self.game)
            self._from_zero = again
        return self._from_zero

    def _reached(self, position: object, first_column: int | None) -> tuple[str, list[str]]:
        """A position's text, and the moves to play from there."""
        if isinstance(position, str) or (self._rules and not _is_list(position)):
            return self._text(position), []
        moves = self._moves(position, first_column)
        if self._native.has_columns:
            return "[]", moves
        if moves:
            self._require_whole("give the position as text")
        return "start", moves

    def _text(self, position: object) -> str:
        if self._rules:
            return self._rules.text(position)
        if isinstance(position, str):
            return position
        raise TypeError(f"a position of {self.game} is text, not {position!r}")

    def _row(self, position: object, row: int, mask: bool) -> str:
        """A blank for a row that holds no position."""
        if position is None:
            return ""
        try:
            return self._text(position)
        except TypeError as error:
            raise TypeError(f"row {row}: {error}") from None
        except BadPositionError as error:
            if mask:
                return ""
            raise _make("bad_position", f"row {row}: {error}", row) from None

    def _moves(self, moves: object, first_column: int | None) -> list[str]:
        if isinstance(moves, bytes | set | dict) or not isinstance(moves, Iterable):
            raise TypeError(f"give text or a list of moves, not {moves!r}")
        played = list(moves)
        if all(isinstance(move, str) for move in played):
            return played
        if not self._native.has_columns and not self._rules:
            raise TypeError(f"moves of {self.game} are text, and so is a position; {played!r} could be either")
        numbers = [str(operator.index(move)) for move in played]
        if self._native.has_columns and first_column is None:
            raise _make("bad_request", "say what these columns count from: first_column=0 or first_column=1")
        return numbers


def _unpickle(table: Name, rules: Source | None, game: str) -> Table:
    again = Table(table, rules=rules)
    _require_game(again._native, game)
    return again


def _require_game(again: _native.Table, game: str) -> None:
    """A table that is opened again by its path may have been replaced."""
    if again.game != game:
        raise _make("incompatible", f"{again.path} held a table of {game}, and now holds one of {again.game}")


def _is_list(position: object) -> bool:
    """Whether this is moves, and no position of a game in Python."""
    return isinstance(position, Iterable) and not isinstance(position, tuple | frozenset | bytes)


def _rows(rows: _native.Rows, most: int) -> Iterator[dict[str, Any]]:
    while most and (some := rows.take(most)):
        most -= len(some)
        yield from map(json.loads, some)
