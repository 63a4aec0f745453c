"""The exceptions, by the kinds of the command line's JSON errors."""

import sys
import traceback


class Error(Exception):
    """Anything that hindsolve refuses or cannot do."""

    kind: str = ""
    """The command line's name for it, such as `bad_position` or `locked`."""
    row: int | None = None
    """The row at fault, in `label`."""


class BadGameError(Error, ValueError):
    """There is no such game, size or option."""


class BadPositionError(Error, ValueError):
    """A position or a move cannot be read, or is not legal."""


class BadRequestError(Error, ValueError):
    """An option, a file or a folder is wrong."""


class OutsideTableError(Error, LookupError):
    """The table does not hold this position."""


class UnfinishedError(Error):
    """The game is not solved yet, or the time limit came. The same solve goes on from there."""


class DamagedError(Error):
    """A file of the table is missing, cut or changed. The same solve repairs it."""


class IncompatibleError(Error):
    """The table is in a format, or has rules, that are not known here."""


class WillNotFitError(Error):
    """The solve needs more memory or disk than it may have."""


class RuleError(Error):
    """A game's method raised or returned nonsense. `__cause__` is what it raised, with its traceback."""


class Stopped(BaseException):
    """Raised inside a rule that does not return. It is the `__cause__` that shows where the rule was."""


_KINDS: dict[str, type[Error]] = {
    "bad_game": BadGameError,
    "unsupported_game": BadGameError,
    "bad_position": BadPositionError,
    "bad_request": BadRequestError,
    "outside_table": OutsideTableError,
    "unfinished": UnfinishedError,
    "time_limit": UnfinishedError,
    "damaged": DamagedError,
    "mismatch": DamagedError,
    "incompatible": IncompatibleError,
    "will_not_fit": WillNotFitError,
    "limit": WillNotFitError,
    "broken_rule": RuleError,
}


def _make(kind: str, message: str, row: int | None = None) -> Error:
    error = _KINDS.get(kind, Error)(message)
    error.kind, error.row = kind, row
    return error


def _show(error: BaseException) -> None:
    """Print an error in a game's rules, after the traceback of what they raised, unless that has been done."""
    if vars(error).get("was_shown"):
        return
    if error.__cause__:
        traceback.print_exception(error.__cause__)
    label = "unfinished" if isinstance(error.__cause__, Stopped) else "error"
    print(f"{label}: {error}", file=sys.stderr, flush=True)
    vars(error)["was_shown"] = True
