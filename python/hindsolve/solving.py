"""Solving a game, and predicting what that takes."""

import json
import os
import sys
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, Literal, TypeAlias

from . import _native
from .errors import _make
from .game import Game, _is_file_of_rules, _load, _register
from .records import Estimate
from .table import Name, Table

Method: TypeAlias = Literal["diagram", "sieve", "enumerate"]

_BAR = 24
_QUIET_SECONDS = 0.5


def solve(
    game: Name | Game[Any],
    folder: Name | None = None,
    *,
    distance: bool = False,
    start: str | None = None,
    first_column: int = 1,
    method: Method | None = None,
    keep_every: int | None = None,
    keep_to: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
    time_limit: float | None = None,
    force: bool = False,
    progress: bool | Callable[[float], object] | None = None,
) -> Table:
    """Solve a game into a folder, or resume or repair the table there, and open it.

    The options are those of `hindsolve solve`, with `start` for --from, `memory` in bytes and `time_limit` in
    seconds. After Ctrl-C or the time limit, the same call goes on from what is on disk.

    A bar shows in a terminal or a notebook, unless `progress` says otherwise. A function there is given the share that
    is done, ten times a second.
    """
    rules, request = _request(
        game, folder, distance, start, first_column, method, (keep_every, keep_to), threads, memory
    )
    limit = None if time_limit is None else timedelta(seconds=time_limit)
    bar = _Bar(str(request["game"]).partition(",rules=")[0], progress)
    try:
        path = _native.solve(request, limit, force, bar.show)
    finally:
        bar.clear()
    return Table(path.absolute(), rules=rules)


def estimate(
    game: Name | Game[Any],
    folder: Name | None = None,
    *,
    distance: bool = False,
    start: str | None = None,
    first_column: int = 1,
    method: Method | None = None,
    keep_every: int | None = None,
    keep_to: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
) -> Estimate:
    """Predict the time, memory and disk of `solve`, in about two seconds."""
    _, request = _request(game, folder, distance, start, first_column, method, (keep_every, keep_to), threads, memory)
    return Estimate._read(json.loads(_native.estimate(request)))


def _request(
    game: Name | Game[Any],
    folder: Name | None,
    distance: bool,
    start: str | None,
    first_column: int,
    method: str | None,
    keep: tuple[int | None, int | None],
    threads: int | None,
    memory: int | None,
) -> tuple[Game[Any] | None, dict[str, object]]:
    if first_column not in (0, 1):
        raise _make("bad_request", f"first_column is 0 or 1, not {first_column!r}")
    if isinstance(game, Game | type) or _is_file_of_rules(game):
        rules = _load(game)
        name = _register(rules)
    else:
        rules, name = None, os.fspath(game)
    table = {
        "game": name,
        "distance": distance,
        "start": start,
        "method": method,
        "keep_every": keep[0],
        "keep_to": keep[1],
    }
    return rules, {**table, "from_zero": first_column == 0, "folder": folder, "threads": threads, "memory": memory}


class _Bar:
    def __init__(self, title: str, progress: bool | Callable[[float], object] | None) -> None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._title, self._progress = title, is_watched if progress is None else progress
        self._begun, self._width = time.monotonic(), 0

    def show(self, share: float, activity: str, seconds_left: float | None, notes: list[str]) -> None:
        for note in notes:
            self.clear()
            print(f"{self._title}: {note}", file=sys.stderr)
        if callable(self._progress):
            self._progress(share)
        elif self._progress and time.monotonic() - self._begun > _QUIET_SECONDS:
            left = "" if seconds_left is None else f", about {timedelta(seconds=round(seconds_left))} left"
            line = f"{self._title} [{'=' * round(share * _BAR):{_BAR}}] {share:4.0%} {activity}{left}"
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(line)

    def clear(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = 0
