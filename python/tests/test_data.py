"""Puzzles, balance, accuracy and arrays, on Connect, a game with points and a game file."""

import functools
import json
import math
import random
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pyspiel
import pytest
from pettingzoo.classic import tictactoe_v3

import hindsolve

FILES = Path(__file__).resolve().parents[2] / "datasets/games"
GAMES = ["connect:4x4,k=3", "kalah:3x2", str(FILES / "hexapawn.yaml")]
NUMBER = {"win": 1, "draw": 0, "loss": -1}
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def printed(command, *arguments, input=""):
    return [json.loads(line) for line in command(*arguments, "--format", "json", input=input).stdout.splitlines()]


@functools.cache
def noughts(cells):
    """What each move is worth in tic-tac-toe, by plain minimax: 10 less the plies for a win."""
    mark, worth = "xo"[cells.count(".") % 2 == 0], {}
    for at in (at for at, cell in enumerate(cells) if cell == "."):
        after = cells[:at] + mark + cells[at + 1 :]
        if any(all(after[it] == mark for it in line) for line in LINES):
            worth[at] = 9
        else:
            reply = max(noughts(after).values(), default=0)
            worth[at] = -reply + int(np.sign(reply))
    return worth


@pytest.mark.parametrize("game", ["tictactoe", str(FILES / "noughts.yaml")])
def test_puzzles_are_what_minimax_says(game):
    for puzzle in hindsolve.open(game).sample(40, distance=3, only_move=True, unique=True):
        worth = noughts(puzzle.position.split()[0].replace("/", ""))
        (good,) = (at for at, it in worth.items() if it > 0)
        assert worth[good] == 7 and puzzle.good_moves == puzzle["good_moves"] == [f"{'abc'[good % 3]}{3 - good // 3}"]


def test_a_theorem_is_passed_over_for_distances():
    assert {it.position for it in hindsolve.open("takeaway:900,take=1-3").sample(30, distance=3)} == {"5", "6", "7"}


@pytest.mark.parametrize("game", GAMES)
def test_puzzles_balance_counts_and_accuracy_agree_with_the_commands(game, command):
    table = hindsolve.open(game)
    puzzles = [(it.position, it.good_moves) for it in table.sample(10, only_move=True, seed=2)]
    rows = printed(command, "sample", game, "-n", 10, "--only-move", "--seed", 2)
    assert puzzles == [(it["position"], it["good_moves"]) for it in rows]

    balance = table.stats(games=200, skill=(0.9, 0.2), seed=4)
    assert [asdict(balance)] == printed(command, "stats", game, "--games", 200, "--skill", "0.9,0.2", "--seed", 4)
    stats, (row,) = table.stats(), printed(command, "stats", game)
    assert [(it.layer, it.to_move, it.wins) for it in stats.layers] == [
        (it["layer"], it.get("to_move"), it["wins"]) for it in row["layers"]
    ]

    games, chance = [[] for _ in range(20)], random.Random(1)
    for moves in games:
        while move := table.move(moves, skill=0.3, seed=chance.randrange(100)):
            moves.append(move)
    total = hindsolve.Review.total(map(table.review, games))
    (row,) = printed(command, "review", game, "-", "--total", input="\n".join(" ".join(it) + " *" for it in games))
    assert all(total[field] == row[field] for field in row.keys() - {"game", "games", "refused"})
    assert total.decision_accuracy < total.accuracy < 1


def test_random_tic_tac_toe_has_its_exact_balance():
    games = hindsolve.open("tictactoe").stats(games=12_600).games
    for found, part in [(games.first, 7370), (games.second, 3630), (games.drawn, 1600)]:
        assert abs(found - part) < 4 * math.sqrt(part * (1 - part / 12_600))


def test_a_move_has_the_skill_asked_for():
    table = hindsolve.open("takeaway:9,take=1-3")
    for skill, chance in [(0, 1 / 3), (0.5, 2 / 3), (1, 1)]:
        assert abs(sum(table.move(skill=skill, seed=seed) == "1" for seed in range(900)) / 900 - chance) < 0.06
    assert table.move("0") is None and len({table.move(skill=0, seed=7) for _ in range(9)}) == 1
    assert hindsolve.open("connect:7x6").move([], first_column=0) == "3"
    with pytest.raises(hindsolve.BadRequestError, match="from 0 to 1"):
        table.move(skill=2)


@pytest.mark.parametrize(
    ("game", "numbers"),
    [
        ("mnk:4x3,k=3", {"x": 1, "o": 2}),
        ("hex:3x3", {"x": 1, "o": -1}),
        ("othello:4x4", {"x": 1, "o": -1}),
        (str(FILES / "hexapawn.yaml"), {"P": 1, "p": 2}),
    ],
)
def test_boards_are_labelled_as_their_positions_are_answered(game, numbers):
    table = hindsolve.open(game)
    answers, first = table.sample(200), table.query().to_move
    boards = [[[numbers.get(it, 0) for it in row] for row in it.position.split()[0].split("/")] for it in answers]
    labels = table.label(boards, to_move=[1 if it.to_move == first else 2 for it in answers])
    for row, answer in enumerate(answers):
        found = {labels.moves[at]: labels.move_values[row, at] for at in np.flatnonzero(labels.legal[row])}
        assert (labels.value[row], found) == (NUMBER[answer.value], {it.move: NUMBER[it.value] for it in answer.moves})
    assert labels.score is None and labels.to_frame().equals(table.label([it.position for it in answers]).to_frame())


def test_the_side_to_move_is_never_guessed():
    pawns, marks = hindsolve.open(str(FILES / "hexapawn.yaml")), hindsolve.open("tictactoe")
    moved = [[-1, -1, -1], [0, 1, 0], [1, 0, 1]]
    for table, board, options, cause in [
        (pawns, moved, {}, "give to_move"),
        (pawns, moved, {"to_move": 0}, "to_move is 1"),
        (pawns, np.full(9, 3), {}, "1 for P"),
        (marks, np.zeros(9), {"to_move": -1}, "first player to move"),
        (marks, np.ones(9), {}, "9 x and 0 o"),
        (marks, np.full(9, 0.5), {}, "neither empty"),
    ]:
        with pytest.raises(hindsolve.BadPositionError, match=f"row 0: .*{cause}"):
            table.label([board], **options)
    assert pawns.label([moved], to_move=-1).value.tolist() == [1]
    for options in [{"to_move": [1, 2]}, {"to_move": True}, {"layout": "pettingzoo"}]:
        with pytest.raises(hindsolve.BadRequestError):
            pawns.label([moved], **options)
    for names in ["second", ["second"], pd.Series(["second"])]:
        with pytest.raises(hindsolve.BadRequestError, match="to_move is 1, 2 or -1"):
            pawns.label([moved], to_move=names)


@pytest.mark.parametrize("game", ["tictactoe", "kalah:3x2", "dots:2x2", "nim:2+3", "chomp:3x3", "othello:4x4"])
def test_the_columns_of_moves_are_the_same_for_every_batch(game):
    table = hindsolve.open(game)
    assert (
        len({tuple(table.label([it.position]).moves) for it in table.sample(30)} | {tuple(table.label([]).moves)}) == 1
    )


def test_columns_may_be_chosen(small):
    turned = small.label(["33"], moves=list("54321"))
    assert (turned.move_scores[:, ::-1] == small.label(["33"]).move_scores).all()
    with pytest.raises(hindsolve.BadRequestError, match="no column"):
        small.label(["33"], moves=["1"])
    with pytest.raises(TypeError, match="a list of moves"):
        small.label(["33"], moves=set("12345"))
    assert small.label(["33"], moves=np.array([], str)).moves is None


def test_labels_go_into_a_data_frame(small):
    texts = pd.Series(["33", "x", "1111"], index=[7, 5, 3])
    labels = small.label(texts, errors="mask")
    frame = labels.to_frame(position=texts, board=np.zeros((3, 4, 5)))
    assert list(frame)[:4] == ["position", "board", "value", "valid"] and frame.shape == (3, 2 + 5 + 4 * 5)
    assert frame.position.tolist() == texts.tolist() and frame.legal_1.tolist() == [True, False, False]
    assert frame.score_3[0] == labels.move_scores[0, 2] and frame.value.dtype == np.int8
    assert [type(it) for it in labels.to_frame(position=texts.to_frame()).position] == [str] * 3


@pytest.mark.parametrize("name", ["value", "score", "legal_1"])
def test_no_column_of_ones_own_is_lost_under_a_label(small, name):
    with pytest.raises(hindsolve.BadRequestError, match=f"column '{name}' already"):
        small.label(["33"]).to_frame(**{name: [0.5]})


def test_tic_tac_toe_is_read_as_open_spiel_and_petting_zoo_observe_it():
    table, chance = hindsolve.open("tictactoe"), random.Random(1)
    for _ in range(10):
        state, zoo = pyspiel.load_game("tic_tac_toe").new_initial_state(), tictactoe_v3.env()
        zoo.reset()
        while not state.is_terminal():
            expected = {at: np.sign(it) for at, it in noughts(str(state).replace("\n", "")).items()}
            for layout, seen in [
                ("openspiel", state.observation_tensor()),
                ("pettingzoo", zoo.last()[0]["observation"]),
            ]:
                labels = table.label([seen], layout=layout)
                assert {at: labels.move_values[0, at] for at in np.flatnonzero(labels.legal[0])} == expected
            action = chance.choice(state.legal_actions())
            state.apply_action(action)
            zoo.step(action)
