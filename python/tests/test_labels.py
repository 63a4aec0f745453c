import itertools
import random
import sys
from types import ModuleType, SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import hindsolve


def board(text):
    return np.array([[".xo".index(cell) for cell in row] for row in text.split("/")], np.int8)


def test_labels_are_the_answers_of_query(small):
    answers = [*small.sample(300), *small.export(ply=7, limit=300, moves=True), small.query("1212121")]
    boards = np.array([board(answer.position) for answer in answers])
    labels = small.label(boards)
    assert (labels.value.dtype, labels.move_values.dtype, labels.moves) == (np.int8, np.int8, list("12345"))
    number = {"win": 1, "draw": 0, "loss": -1}
    for row, answer in enumerate(answers):
        plies = -1 if answer.plies_to_end is None else answer.plies_to_end
        own = (labels.value[row], labels.plies_to_end[row], labels.score[row], labels.finished[row])
        assert own == (number[answer.value], plies, answer.score, answer.finished)
        columns = np.flatnonzero(labels.legal[row])
        found = {str(at + 1): (labels.move_values[row, at], labels.move_scores[row, at]) for at in columns}
        assert found == {it.move: (number[it.value], it.score) for it in answer.moves}
    going_on = ~labels.finished
    assert (labels.move_scores.max(axis=1) == labels.score)[going_on].all() and labels.finished.any()

    signed = np.where(boards == 2, -1.0, boards)
    texts = [answer.position for answer in answers]
    for same in [
        signed,
        boards.tolist(),
        boards.reshape(-1, 20),
        np.asfortranarray(boards),
        boards.astype(">u4"),
        texts,
        np.array(texts),
        iter(texts),
    ]:
        again = small.label(same, moves=False)
        assert (again.score == labels.score).all() and again.legal is None
    assert small.label([]).move_values.shape == small.label(boards[:0]).legal.shape == (0, 5)


def test_just_the_boards_that_play_reaches_are_legal():
    table = hindsolve.solve("connect:3x3,k=3", "t")
    reached, waiting = set(), [[]]
    while waiting:
        answer = table.query(moves := waiting.pop())
        if answer.position not in reached:
            reached.add(answer.position)
            waiting += [[*moves, it.move] for it in answer.moves]
    boards = np.array(list(itertools.product(range(3), repeat=9)))
    labels = table.label(boards, errors="mask")
    assert {tuple(it) for it in boards[labels.valid]} == {tuple(board(it).flat) for it in reached}
    assert (labels.value[~labels.valid] == -2).all() and not labels.legal[~labels.valid].any()
    assert labels.score is None and labels.plies_to_end is None


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({(0, 0): 1}, "floating"),
        ({(3, 0): 2}, "stone counts"),
        ({(3, 0): 2, (2, 0): 1}, "cannot arise"),
        ({(3, 0): 257}, "neither empty"),
        ({(3, 0): 0.5}, "neither empty"),
        ({(3, 0): np.nan}, "neither empty"),
        ({(3, 0): 1, (3, 1): 2, (3, 2): 1, (3, 3): -1}, "both 2 and -1"),
    ],
)
def test_the_first_bad_row_is_named(small, cells, cause):
    boards = np.zeros((5000, 4, 5))
    for place, cell in cells.items():
        boards[(slice(1234, None), *place)] = cell
    with pytest.raises(hindsolve.BadPositionError, match=f"row 1234: .*{cause}") as raised:
        small.label(boards)
    assert raised.value.row == 1234


def test_the_first_row_outside_a_table_is_named_in_whatever_order_rows_are_probed(small):
    part = hindsolve.solve("connect:5x4", "part", start="3", distance=True)
    answers = small.sample(500, ply=9)
    boards = np.array([board(answer.position) for answer in answers])
    boards = boards[np.argsort(boards[:, 3, 2] != 1, kind="stable")]
    inside = boards[:, 3, 2] == 1
    with pytest.raises(hindsolve.OutsideTableError, match=f"row {inside.sum()}: "):
        part.label(np.concatenate([boards, np.ones_like(boards[:1])]))
    labels = part.label(boards, errors="mask")
    assert (labels.valid == inside).all() and not labels.legal[~inside].any()
    assert (labels.move_scores == small.label(boards).move_scores)[inside].all()


def test_a_row_past_the_first_million_is_named(small):
    boards = np.zeros((2**20 + 9, 4, 5), dtype=np.int8)
    boards[2**20 + 5, 0, 0] = 1
    with pytest.raises(hindsolve.BadPositionError, match=f"row {2**20 + 5}: "):
        small.label(boards, moves=False)


def test_shapes_and_types_are_never_guessed(small):
    for boards, cause in [
        (np.zeros((2, 5, 4)), r"need \[n, 4, 5\]"),
        (np.zeros((4, 5)), "one board"),
        (np.zeros((2, 4, 5, 2)), "pettingzoo"),
        (np.zeros((2, 60)), "openspiel"),
        ([[0] * 20, [0] * 19], "one shape"),
    ]:
        with pytest.raises(hindsolve.BadRequestError, match=cause):
            small.label(boards)
    for boards in ["33", None, np.zeros((1, 20), complex), ["33", 4]]:
        with pytest.raises(TypeError):
            small.label(boards)
    with pytest.raises(hindsolve.BadPositionError, match="row 0"):
        small.label(np.zeros((1, 3, 4, 5)), layout="openspiel")
    with pytest.raises(hindsolve.BadPositionError, match="row 0"):
        small.label(np.ones((1, 4, 5, 2)), layout="pettingzoo")


def test_any_game_is_labelled_from_text():
    piles = random.Random(1).choices(range(1, 22), k=200)
    labels = hindsolve.open("takeaway:21,take=1-3").label([*map(str, piles), "x"], errors="mask")
    assert labels.moves == ["1", "2", "3"] and labels.valid.tolist() == [True] * 200 + [False]
    for pile, values in zip(piles, labels.move_values.tolist(), strict=False):
        assert values == [-2 if take > pile else 1 if take == pile % 4 else -1 for take in (1, 2, 3)]
    kalah = hindsolve.open("kalah:3x2")
    labels = kalah.label(["start"])
    assert labels.margin[0] == labels.move_margins.max() == kalah.query().margin


def test_a_data_frame_is_read_by_row(small):
    class Frame:
        def __array__(self, dtype=None, copy=None):
            return board("...../...../...../x....").reshape(1, -1)

        def __iter__(self):
            return iter("123")

    assert small.label(Frame()).value.tolist() == [1]


@pytest.mark.parametrize("gap", ["", " ", "\t", None, float("nan"), np.float32("nan"), pd.NA])
@pytest.mark.parametrize("kind", [list, pd.Series, lambda rows: pd.DataFrame({"position": rows})])
def test_a_blank_row_is_a_bad_one(small, gap, kind):
    for table, text in [(small, "33"), (hindsolve.open("tictactoe"), "b2")]:
        assert table.label(kind([gap, text, gap]), errors="mask").valid.tolist() == [False, True, False]
        with pytest.raises(hindsolve.BadPositionError, match="row 1: ") as raised:
            table.label(kind([text, gap]))
        assert raised.value.row == 1
    assert small.label([gap], errors="mask").valid.tolist() == [False]


def test_boards_come_in_a_column_and_in_nullable_integers(small):
    grid = board("...../...../..o../..x..")
    cells, score = grid.ravel().tolist(), small.query("33").score
    nested = np.empty(4, object)
    nested[:] = list(grid)
    for boards in [
        pd.DataFrame({"board": [cells]}).board,
        pd.DataFrame({"board": [cells]}),
        pd.Series([grid]),
        pd.Series([nested]),
        pd.DataFrame([cells], dtype="Int8"),
        pd.DataFrame([cells]).convert_dtypes(),
        np.array([cells], object),
    ]:
        assert small.label(boards).score.tolist() == [score]
    for boards in [
        [None, cells],
        pd.Series([float("nan"), cells]),
        pd.DataFrame([[None, *cells[1:]], cells], dtype="Int64"),
        np.ma.masked_equal([[9, *cells[1:]], cells], 9),
    ]:
        assert small.label(boards, errors="mask").valid.tolist() == [False, True]
        with pytest.raises(hindsolve.BadPositionError, match="row 0: "):
            small.label(boards)


def test_an_older_open_spiel_is_not_read_with_swapped_colours(small, monkeypatch):
    game = SimpleNamespace(short_name="connect_four", parameter_specification={})
    monkeypatch.setitem(sys.modules, "pyspiel", ModuleType("pyspiel"))
    sys.modules["pyspiel"].registered_games = lambda: [game]
    with pytest.raises(hindsolve.BadRequestError, match="egocentric"):
        small.label(np.zeros((1, 3, 4, 5)), layout="openspiel")
