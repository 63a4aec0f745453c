"""Solving a game, and predicting what that takes."""

import contextlib
import json
import os
import sys
import time
from collections.abc import Callable, Mapping
from datetime import timedelta

from . import _checks, _native
from ._loading import Name, Source, is_rules
from ._rules import Rules
from .errors import BadRequestError, IncompatibleError
from .records import Estimate
from .table import Table

_BAR = 24
_QUIET_SECONDS = 0.5


def solve(
    game: Source,
    folder: Name | None = None,
    *,
    distance: bool = False,
    start: str | None = None,
    first_column: int = 1,
    method: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    time_limit: float | None = None,
    force: bool = False,
    progress: bool | Callable[[float], object] | None = None,
    **options: int | None,
) -> Table:
    """Solve a game into a folder, or resume or repair the table there, and open it.

    The options are those of `hindsolve solve`, with `start` for --from, `memory` in bytes and `time_limit` in
    seconds. Further keywords are the method's own options, such as `keep_every` for --keep-every and `keep_to` for
    --keep-to. After Ctrl-C or the time limit, the same call goes on from what is on disk.

    A bar shows in a terminal or a notebook, unless `progress` says otherwise. A function there is given the share that
    is done, ten times a second.
    """
    begun, limit = time.monotonic(), _checks.time_limit(time_limit)
    request = _request(folder, distance, start, first_column, method, options, threads, memory)
    rules, name = _name(game, memory, limit)
    bar = _Bar(rules.title if rules else name, progress)
    left = limit and max(limit - timedelta(seconds=time.monotonic() - begun), timedelta())
    try:
        path = _native.solve({**request, "game": name}, left, force, bar.show)
    except BadRequestError:
        # The folder may hold this very table, under a digest of its rules' source.
        if rules and folder and os.path.isdir(folder):
            with contextlib.suppress(BadRequestError, IncompatibleError):
                table = Table._of(os.path.abspath(folder), rules)
                if table.game != name and table.info.complete and table.info.start == start:
                    return table
        raise
    finally:
        bar.clear()
    return Table._of(path.absolute(), rules)


def estimate(
    game: Source,
    folder: Name | None = None,
    *,
    distance: bool = False,
    start: str | None = None,
    first_column: int = 1,
    method: str | None = None,
    threads: int | None = None,
    memory: int | None = None,
    **options: int | None,
) -> Estimate:
    """Predict the time, memory and disk of `solve`, in about two seconds."""
    request = _request(folder, distance, start, first_column, method, options, threads, memory)
    _held, name = _name(game, memory, None)
    return Estimate._read(json.loads(_native.estimate({**request, "game": name})))


def _name(game: Source, memory: int | None, time_limit: timedelta | None) -> tuple[Rules | None, str]:
    """The game's rules, if they are in Python, and its name, which stands for them while they are held."""
    if isinstance(game, str | os.PathLike) and not is_rules(game):
        return None, os.fspath(game)
    rules = Rules(game)
    return rules, rules.register(memory, time_limit)


def _request(
    folder: Name | None,
    distance: bool,
    start: str | None,
    first_column: int,
    method: str | None,
    options: Mapping[str, int | None],
    threads: int | None,
    memory: int | None,
) -> dict[str, object]:
    return {
        "distance": distance,
        "start": start,
        "method": method,
        "options": {name.replace("_", "-"): _checks.count(name, it) for name, it in options.items() if it is not None},
        "from_zero": _checks.first_column(first_column) == 0,
        "folder": folder,
        "threads": _checks.threads(threads),
        "memory": _checks.large_count("memory", memory),
    }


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
