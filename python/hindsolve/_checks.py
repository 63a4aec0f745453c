"""Arguments that the compiled half takes only within bounds."""

import math
import operator
from collections.abc import Iterable
from datetime import timedelta
from typing import TypeVar

from .errors import _make

_Count = TypeVar("_Count", int, int | None)


def count(name: str, number: _Count, *, least: int = 0, most: int = 2**32 - 1) -> _Count:
    if number is not None and not least <= operator.index(number) <= most:
        raise _make("bad_request", f"{name} is a whole number from {least} to {most}, not {number}")
    return number


def large_count(name: str, number: _Count) -> _Count:
    return count(name, number, most=2**64 - 1)


def threads(number: int | None) -> int | None:
    return count("threads", number, least=1, most=1024)


def first_column(number: int | None) -> int | None:
    if number not in (None, 0, 1):
        raise _make("bad_request", f"first_column is 0 or 1, not {number!r}")
    return number


def columns(moves: object) -> list[str] | None:
    """The moves that label's columns are to stand for, if it is given a list of them."""
    if not isinstance(moves, Iterable):
        return None
    names = list(moves)
    if isinstance(moves, str | set | frozenset) or not all(isinstance(name, str) for name in names):
        raise TypeError(f"moves is True, False or a list of moves as text, not {moves!r}")
    if len(set(names)) < len(names):
        raise _make("bad_request", "moves names a move twice")
    return names


def time_limit(seconds: float | None) -> timedelta | None:
    if seconds is None or seconds > timedelta.max.days:
        return None
    if math.isnan(seconds) or seconds < 0:
        raise _make("bad_request", f"time_limit is a number of seconds from 0 up, not {seconds}")
    return timedelta(seconds=seconds)
