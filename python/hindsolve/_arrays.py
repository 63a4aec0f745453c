"""Boards in and labels out. Nothing else imports NumPy, so the command and a solve do without it."""

import functools
import sys
from collections.abc import Iterable
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import _make
from .records import Labels

_NO_VALUE = -2
_NO_STONE = 127
"""A number that the compiled reader refuses, with the row that it is in."""


def rows(positions: Iterable[Any]) -> Any:
    """Something to go through by row, as a data frame is not: it gives the names of its columns."""
    if not hasattr(positions, "__array__"):
        return list(positions)
    array = np.asanyarray(positions)
    # A frame's one column of texts, or of whole boards.
    return array[:, 0] if array.shape[1:] == (1,) and array.dtype.kind in "OU" else array


def is_missing(value: object) -> bool:
    """Whether this is how a list, an array or a data frame leaves a cell empty."""
    is_nan = isinstance(value, float | np.floating) and np.isnan(value)
    return value is None or is_nan or value is np.ma.masked or type(value).__name__ == "NAType"


def plain(row: Any) -> object:
    """A row as Python's own values, with tuples for lists, or None if it is missing."""
    if is_missing(row):
        return None
    row = row.tolist() if isinstance(row, np.ndarray | np.generic) else row
    return tuple(map(plain, row)) if isinstance(row, list) else row


def are_boards(rows: Any) -> bool:
    """Whether they are no texts, by the first that is there."""
    first = next((row for row in rows if not is_missing(row)), "")
    return not isinstance(first, str) or not len(rows)


def column(values: Any) -> Any:
    """A data frame's column that is not aligned by any index."""
    if not hasattr(values, "__array__"):
        return values
    array = rows(values)
    return list(array.reshape(len(array), int(np.prod(array.shape[1:])))) if array.ndim > 1 else array


def sides(to_move: ArrayLike, boards: int) -> NDArray[np.int8]:
    """The side to move on each board, from one for all or from one for each."""
    given = np.asanyarray(to_move)
    are_names = given.dtype.kind in "OU" and any(isinstance(side, str) for side in given.flat)
    if are_names or given.shape not in [(), (boards,)] or (array := _array(given.reshape(-1), ())).dtype.kind == "b":
        raise _make("bad_request", f"to_move is 1, 2 or -1: one for all the boards, or one for each of the {boards}")
    return np.ascontiguousarray(np.broadcast_to(_narrow(array), boards))


def _narrow(array: NDArray[Any]) -> NDArray[np.int8]:
    if array.dtype == np.int8:
        return array
    with np.errstate(invalid="ignore"):
        narrow = array.astype(np.int8)
    narrow[narrow != array] = _NO_STONE
    return narrow


def cells(boards: ArrayLike, layout: str | None, game: str, rows: int, columns: int) -> NDArray[np.int8]:
    """Each board as a row of cells, top row first: 0, 1 for the first player, and 2 or -1 for the second."""
    grid, flat = (rows, columns), (rows * columns,)
    open_spiel = [(3, *grid), (3 * rows * columns,)]
    layouts: dict[str | None, list[tuple[int, ...]]] = {
        None: [grid, flat],
        "kaggle": [flat, grid],
        "pettingzoo": [(*grid, 2)],
        "openspiel": open_spiel,
        "openspiel-egocentric": open_spiel,
    }
    if layout not in layouts:
        raise _make("bad_request", f"there is no layout {layout!r}; try {', '.join(filter(None, layouts))}")
    is_connect, is_mnk = (game.partition(":")[0] in names for names in [("connect",), ("mnk", "tictactoe")])
    lacking = () if is_connect else ["openspiel-egocentric"] + ([] if is_mnk else ["openspiel", "pettingzoo"])
    layouts = {name: shapes for name, shapes in layouts.items() if name not in lacking}
    if layout not in layouts:
        raise _make("bad_request", f"{game} has no layout {layout!r}; give its boards as numbers, with no layout")
    if layout == "openspiel" and is_connect and _is_always_egocentric(sys.modules.get("pyspiel")):
        raise _make("bad_request", "this OpenSpiel's planes depend on who observes: give layout='openspiel-egocentric'")
    array = _array(boards, layouts[layout][0])
    if array.shape == (0,):
        return np.zeros((0, rows * columns), np.int8)
    if array.shape[1:] not in layouts[layout]:
        wanted = " or ".join(str(["n", *shape]).replace("'", "") for shape in layouts[layout])
        fitting = [name for name, shapes in layouts.items() if name and array.shape[1:] in shapes]
        hint = f"; for these, give layout={fitting[0]!r}" if fitting else ""
        hint = "; put one board in a list" if array.shape in layouts[layout] else hint
        raise _make("bad_request", f"the boards have the shape {list(array.shape)}, and need {wanted}{hint}")
    if layout == "pettingzoo":
        array = _from_planes(array[..., 0], array[..., 1], first_is_mover=True)
    elif layout == "openspiel" and is_mnk:
        empty, second, first = np.moveaxis(array.reshape(-1, 3, *grid), 1, 0)
        stones = _from_planes(first, second, first_is_mover=False)
        array = np.where(empty == (stones == 0), stones, np.int8(_NO_STONE))
    elif layout in ("openspiel", "openspiel-egocentric"):
        first, second, empty = np.moveaxis(array.reshape(-1, 3, *grid)[:, :, ::-1], 1, 0)
        is_egocentric = layout != "openspiel"
        stones = _from_planes(*((second, first) if is_egocentric else (first, second)), first_is_mover=is_egocentric)
        array = np.where(empty == (stones == 0), stones, np.int8(_NO_STONE))
    return np.ascontiguousarray(_narrow(array)).reshape(len(array), rows * columns)


@functools.cache
def _is_always_egocentric(open_spiel: ModuleType | None) -> bool:
    """Whether this OpenSpiel is older than its `egocentric_obs_tensor`. Its colours would be read swapped."""
    games = open_spiel.registered_games() if open_spiel else []
    return any(
        it.short_name == "connect_four" and "egocentric_obs_tensor" not in it.parameter_specification for it in games
    )


def _array(boards: Any, usual: tuple[int, ...]) -> NDArray[Any]:
    """The boards as numbers, with NaN for whatever is missing."""
    if np.ma.is_masked(boards):
        boards = np.ma.filled(boards.astype(float), np.nan)
    if isinstance(boards, list) or boards.dtype == object:
        shape = next((np.array(_unnested(it), object).shape for it in boards if not is_missing(it)), usual)
        boards = [np.full(shape, np.nan) if is_missing(it) else _unnested(it) for it in boards]
    try:
        array = np.asarray(boards)
    except ValueError as error:
        raise _make("bad_request", f"the boards are not all of one shape: {error}") from None
    if array.dtype == object:
        array = np.array([np.nan if is_missing(cell) else cell for cell in array.flat]).reshape(array.shape)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"boards are arrays of numbers, and these hold {array.dtype}")
    return array


def _unnested(board: Any) -> Any:
    """Parquet gives a board as an array of arrays."""
    return board.tolist() if isinstance(board, np.ndarray) and board.dtype == object else board


def _from_planes(one: NDArray[Any], other: NDArray[Any], *, first_is_mover: bool) -> NDArray[np.int8]:
    """`one` has the first player's stones, or else the mover's, who is second if the number of stones is odd."""
    stones: NDArray[np.int8] = (one == 1).astype(np.int8) - (other == 1)
    if first_is_mover:
        stones[np.count_nonzero(stones, axis=(1, 2)) % 2 == 1] *= -1
    stones[((one != 0) & (one != 1)) | ((other != 0) & (other != 1)) | ((one == 1) & (other == 1))] = _NO_STONE
    return stones


def labels(table: NDArray[np.int32], moves: list[str] | None, *, distances: bool, scores: bool, points: bool) -> Labels:
    """Name the compiled half's array. It has a row's own label and then its moves', each of four numbers."""
    own, theirs = table[:, 0], table[:, 1:]
    value = own[:, 0].astype(np.int8)
    found: dict[str, Any] = {"value": value, "valid": value != _NO_VALUE, "finished": own[:, 3] != 0}
    number = "score" if scores else "margin" if points else None
    if distances:
        found["plies_to_end"] = own[:, 1].copy()
    if number:
        found[number] = own[:, 2].copy()
    if moves is not None:
        values = theirs[..., 0].astype(np.int8)
        found |= {"moves": moves, "move_values": values, "legal": values != _NO_VALUE}
        if distances:
            found["move_plies_to_end"] = theirs[..., 1].copy()
        if number:
            found[f"move_{number}s"] = np.where(found["legal"], theirs[..., 2], np.int32(np.iinfo(np.int32).min))
    return Labels(**found)
