"""Arguments that the compiled half takes only within bounds."""

import math
import operator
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


def time_limit(seconds: float | None) -> timedelta | None:
    if seconds is None or seconds > timedelta.max.days:
        return None
    if math.isnan(seconds) or seconds < 0:
        raise _make("bad_request", f"time_limit is a number of seconds from 0 up, not {seconds}")
    return timedelta(seconds=seconds)
