"""Connect Four as OpenSpiel and PettingZoo play it, against the book."""

import csv
import os
import random
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from pettingzoo.classic import connect_four_v3

import hindsolve

GAMES = 2
LATE = "010101101010232323323232454"


@pytest.fixture(scope="module")
def book():
    return hindsolve.open("connect:7x6")


def choose(labels, history, book, random):
    """The first player's move is a best one, and the second's often is, so that games are long."""
    answer = book.query(history, first_column=0)
    assert labels.score[0] == answer.score
    if len(history) % 2 == 0:
        assert labels.value[0] == 1
    elif random.random() < 0.3:
        return random.choice(np.flatnonzero(labels.legal[0]).tolist())
    return int(labels.move_scores[0].argmax())


@pytest.mark.parametrize("seed", range(GAMES))
def test_the_first_player_wins_in_open_spiel(book, seed):
    is_egocentric, chance = seed % 2 == 1, random.Random(seed)
    state = pyspiel.load_game("connect_four", {"egocentric_obs_tensor": is_egocentric}).new_initial_state()
    while not state.is_terminal():
        labels = book.label(
            [state.observation_tensor()],
            layout="openspiel-egocentric" if is_egocentric else "openspiel",
            first_column=0,
        )
        assert np.flatnonzero(labels.legal[0]).tolist() == state.legal_actions()
        state.apply_action(choose(labels, state.history(), book, chance))
    assert state.returns() == [1, -1]
    assert book.review(state.history(), first_column=0).accuracy_first == 1


@pytest.mark.parametrize("seed", range(GAMES, 2 * GAMES))
def test_the_first_player_wins_in_petting_zoo(book, seed):
    game, history, chance = connect_four_v3.env(), [], random.Random(seed)
    game.reset()
    while not any(game.terminations.values()):
        seen = game.last()[0]
        labels = book.label([seen["observation"]], layout="pettingzoo", first_column=0)
        assert (labels.legal[0] == seen["action_mask"]).all()
        history.append(choose(labels, history, book, chance))
        game.step(history[-1])
    assert game.rewards == {"player_0": 1, "player_1": -1}


@pytest.mark.skipif("HINDSOLVE_DATA" not in os.environ, reason="needs HINDSOLVE_DATA")
@pytest.mark.usefixtures("book")
def test_an_export_of_ply_8_agrees_with_john_tromps_set(command):
    exported = list(csv.DictReader(command("export", "connect:7x6", "--ply", 8).stdout.splitlines()))
    values = {row["position"]: row["value"] for row in exported}
    # The number of positions after eight plies, from OEIS A212693.
    assert len(values) == len(exported) == 184_275
    rows = (Path(os.environ["HINDSOLVE_DATA"]) / "public/connect/connect-4.data").read_text().split()
    assert len(rows) > 16_000
    for *cells, value in (row.split(",") for row in rows):
        grid = "/".join("".join(cells[row::6]) for row in reversed(range(6)))
        assert values[grid.replace("b", ".")] == value


def test_observations_are_the_positions_of_their_histories():
    table, chance, seen = (
        hindsolve.solve("connect:7x6", "t", start=LATE, first_column=0, distance=True),
        random.Random(1),
        0,
    )
    for _ in range(10):
        states = [
            pyspiel.load_game("connect_four", {"egocentric_obs_tensor": it}).new_initial_state() for it in (False, True)
        ]
        zoo, waiting = connect_four_v3.env(), [*map(int, LATE)]
        zoo.reset()
        while not states[0].is_terminal():
            if not waiting:
                answer = table.query(states[0].history(), first_column=0)
                scores = {int(it.move): it.score for it in answer.moves}
                observations = [*(state.observation_tensor() for state in states), zoo.last()[0]["observation"]]
                for layout, observation in zip(
                    ["openspiel", "openspiel-egocentric", "pettingzoo"], observations, strict=True
                ):
                    labels = table.label([observation], layout=layout)
                    assert {at: labels.move_scores[0, at] for at in np.flatnonzero(labels.legal[0])} == scores
                seen += 1
            action = waiting.pop(0) if waiting else chance.choice(states[0].legal_actions())
            for play in [*(state.apply_action for state in states), zoo.step]:
                play(action)
    assert seen > 30
