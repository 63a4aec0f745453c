"""Positions as text, and what the compiled half leaves to Python in making their keys."""

import ast
import contextlib
import enum
import math
import numbers
import operator
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

_MAKERS: dict[str, Any] = {it.__name__: it for it in (frozenset, Fraction, Decimal, int, float, complex)}


def is_whole(value: object) -> bool:
    return hasattr(type(value), "__index__") and not getattr(value, "shape", ())


def is_flat(value: object) -> bool:
    return isinstance(value, tuple) and all(map(is_whole, value))


def _is_bare(text: str) -> bool:
    """Whether a string can be its own notation."""
    is_kept = text.isprintable() and text == text.strip() and text.lower() not in ("", "start")
    return is_kept and read(text, "") == text


def write(position: Any, start: object) -> str:
    """Whole numbers are `1,2,3`, and a string is itself, in a game that starts so. All else is as in Python."""
    if isinstance(start, str):
        if isinstance(position, str) and _is_bare(position):
            return str.__str__(position)
        return _literal(position) if isinstance(position, str) else f"={_literal(position)}"
    if is_flat(start) and is_flat(position) and position:
        return ",".join(str(operator.index(number)) for number in position)
    if is_whole(position):
        return f"int({operator.index(position)})" if is_flat(start) else str(operator.index(position))
    return _literal(position)


def read(text: str, start: object) -> Any:
    if isinstance(start, str):
        # It stands for itself, unless it is just how another position is written.
        with contextlib.suppress(ValueError):
            if text.startswith(("'", '"', "=")) and write(value := read(text.removeprefix("="), None), "") == text:
                return value
        return text
    if re.fullmatch(r"[(\[]?[-+\d,\s]*[)\]]?", text) and is_flat(start):
        return tuple(map(int, text.strip("()[]").replace(",", " ").split()))
    if text.isdecimal():
        return int(text)
    try:
        return _value(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, TypeError, ArithmeticError, RecursionError, MemoryError):
        raise ValueError(f"one is written like {write(start, start)}") from None


def _literal(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, frozenset):
        return f"frozenset({{{', '.join(sorted(map(_literal, value)))}}})" if value else "frozenset()"
    if isinstance(value, enum.Enum) or hasattr(value, "dtype"):
        return _literal(value.value if isinstance(value, enum.Enum) else value.item())
    return f"float('{value}')" if isinstance(value, float) and math.isinf(value) else repr(value)


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.Tuple | ast.List | ast.Set):
        return (frozenset if isinstance(node, ast.Set) else tuple)(map(_value, node.elts))
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _MAKERS and not node.keywords:
        return _MAKERS[node.func.id](*map(_value, node.args))
    return ast.literal_eval(node)


def exact(number: Any) -> int | str | None:
    """One form for all numbers that are equal, which tables depend on. None for NaN, or what is no number."""
    number = number.item() if getattr(number, "shape", None) == () else number
    if not issubclass(type(number), numbers.Number) or number != number:
        return None
    if isinstance(number, complex):
        return f"{exact(number.real)}+{exact(number.imag)}j" if number.imag else exact(number.real)
    if number in (math.inf, -math.inf):
        return str(math.inf if number == math.inf else -math.inf)
    ratio = Fraction(number)
    return (
        int(ratio)
        if ratio.denominator == 1 and -(2**63) <= ratio < 2**63
        else "{:x}/{:x}".format(*ratio.as_integer_ratio())
    )


def like(start: Any, value: Any) -> Any:
    """Whole numbers, with the classes that the start has in their places."""
    if isinstance(start, tuple):
        return getattr(start, "_make", tuple)(map(like, start, value))
    if isinstance(start, enum.Enum) and value in list(type(start)):
        return type(start)(value)
    return bool(value) if isinstance(start, bool) and value < 2 else value


def is_plain(start: Any) -> bool:
    """Whether `like` would change nothing."""
    items = start if isinstance(start, tuple) else [start]
    return not hasattr(start, "_make") and not any(isinstance(item, bool | enum.Enum) for item in items)
