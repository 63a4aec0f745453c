"""Positions that are any immutable value, and OpenSpiel's states."""

import functools
import json
import pickle
import random
from fractions import Fraction

import numpy as np
import pyspiel
import pytest
import value_games
from golden_games import Pile

import hindsolve
from hindsolve import _positions
from hindsolve._openspiel import _FORGETFUL, OpenSpiel

NAMES = ["loss", "draw", "win"]


def minimax(game):
    """Every position's value."""
    values = {}

    def value(position):
        if position not in values:
            outcome = game.outcome(position)
            values[position] = (
                NAMES.index(outcome) - 1 if outcome else max(-value(it) for _, it in game.moves(position))
            )
        return values[position]

    value(game.start())
    return values


@pytest.mark.parametrize("name", ["Kayles", "Letters", "Anything", "Named", "Nested"])
def test_any_immutable_value_is_a_position_in_this_process_and_in_others(name, script, command):
    game = getattr(value_games, name)()
    table, values = hindsolve.solve(game, "t"), minimax(game)
    # A string is notation, unless the game starts with one and this one could be no notation.
    asked = [game.format(it) if isinstance(it, str) else it for it in values]
    answers = [table.query(position) for position in asked]
    assert [answer.value for answer in answers] == [NAMES[value + 1] for value in values.values()]
    texts = [answer.position for answer in answers]
    assert len(set(texts)) == len(values) and table.label(texts).value.tolist() == list(values.values())

    opening = f"import hindsolve, value_games; table = hindsolve.open('t', rules=value_games.{name}())\n"
    for seed in "12":
        printed = script(f"{opening}print(table.label({texts!r}).value.tolist())", PYTHONHASHSEED=seed)
        assert printed == str(list(values.values()))
    rules = ["--rules", f"{value_games.__file__}:{name}", "--format", "json"]
    exported = [json.loads(row) for row in command("export", "t", *rules).stdout.splitlines()]
    assert {it["position"]: it["value"] for it in exported} == {it.position: it.value for it in answers}
    command("verify", "t", "--deep", *rules)


def test_another_process_finds_positions_that_it_has_not_met(script):
    game = """
import hindsolve
class Pile(hindsolve.Game):
    def start(self): return ("pile", 130_000)
    def moves(self, at): return [(str(n), ("pile", at[1] - n)) for n in (1, 2, 1000, 1001) if n <= at[1]]
    def outcome(self, at): return None if at[1] else "loss"
"""
    script(f"{game}hindsolve.solve(Pile(), 't')")
    asking = "table = hindsolve.open('t', rules=Pile()); print(table.query(('pile', 9)).value)\n"
    counting = "print(sum((it.value == 'loss') == (eval(it.position)[1] % 3 == 0) for it in table.export(limit=500)))"
    assert script(game + asking + counting).split() == ["loss", "500"]


def test_every_string_and_value_has_a_notation_of_its_own():
    chooser = random.Random(1)
    words = {"".join(chooser.choices("'\"=() a1,\n\\", k=chooser.randrange(6))) for _ in range(5000)}
    for start in ["", 0, (0, 0), None]:
        for position in [*words, "start", "=None", *value_games.Anything.SIZES]:
            text = _positions.write(position, start)
            assert text == text.strip() != "" and text.isprintable() and _positions.read(text, start) == position
    assert [_positions.write(word, "") for word in ["()", "'a'", " a"]] == ["()", "'a'", "' a'"]


def test_equal_values_are_one_position():
    table = hindsolve.solve(value_games.Anything(), "t")
    for one, other in [(0, False), (0, -0.0), (0.5, Fraction(1, 2)), (-1, np.int8(-1)), (2**200, 2.0**200)]:
        assert table.query(one) == table.query(other)
    with pytest.raises(hindsolve.BadPositionError, match="built of numbers"):
        table.query((1, []))
    letters = hindsolve.open(value_games.Letters())
    assert [letters.query(word).plies_to_end for word in ["", " 2", "2"]] == [0, 1, 1]
    assert hindsolve.open(Pile()).label(np.arange(4)).value.tolist() == [-1, 1, 1, -1]


def test_positions_that_are_kept_stay_within_the_memory():
    class Words(hindsolve.Game):
        def start(self):
            return "x"

        def moves(self, word):
            return [(letter, word + letter) for letter in "ab"]

        def outcome(self, word):
            return "loss" if len(word) > 18 else None

    with pytest.raises(hindsolve.WillNotFitError, match="whole numbers"):
        hindsolve.solve(Words(), memory=40 << 20, force=True)


def spiel_value(state):
    """Plain minimax for the first player, over every history."""
    if state.is_terminal():
        return state.returns()[0]
    return (min if state.current_player() else max)(spiel_value(state.child(it)) for it in state.legal_actions())


def random_game(state, chooser):
    while not state.is_terminal():
        yield state
        state = state.child(chooser.choice(state.legal_actions()))


@pytest.mark.parametrize(
    ("name", "skipped"),
    [
        ("tic_tac_toe", 3),
        ("nim(pile_sizes=1;2;3)", 0),
        ("hex(board_size=3,swap=true)", 4),
        ("dots_and_boxes(num_rows=1,num_cols=2)", 1),
        ("dots_and_boxes(num_rows=1,num_cols=2,utility_margin=true)", 1),
        ("clobber(rows=2,columns=4)", 0),
        # Their strings leave out which positions have been, and how many moves are left.
        ("oware(num_houses_per_player=2,num_seeds_per_house=1)", 0),
        ("go(board_size=2,komi=0.5,max_game_length=7)", 0),
    ],
)
def test_open_spiels_games_agree_with_minimax(name, skipped):
    game, chooser = pyspiel.load_game(name), random.Random(1)
    table = hindsolve.solve(game, "t")
    states = [it for _ in range(15) for it in list(random_game(game.new_initial_state(), chooser))[skipped:]]
    values = [spiel_value(state) * (1 - 2 * state.current_player()) for state in states]
    assert table.label(states).value.tolist() == np.sign(values).tolist()
    for state, value in zip(states, values, strict=True):
        answer = table.query(state)
        assert answer.margin in (None, value)
        assert spiel_value(state.child(int(answer.best_move))) == spiel_value(state)


def test_an_open_spiel_table_answers_elsewhere_and_only_for_its_own_states(script):
    game = pyspiel.load_game("tic_tac_toe")
    table, state = hindsolve.solve(game, "t"), game.new_initial_state().child(4).child(1)
    assert table.query(state) == table.query([4, 1]) == pickle.loads(pickle.dumps(table)).query("4,1")
    assert sum(1 for _ in table.export()) == 5478
    won = functools.reduce(lambda state, action: state.child(action), [0, 3, 1, 4, 2], game.new_initial_state())
    assert (table.query(won).finished, table.query(won).value) == (True, "loss")
    opening = "import hindsolve, pyspiel; table = hindsolve.open('t', rules=pyspiel.load_game('tic_tac_toe'))"
    assert script(f"{opening}; print(table.query('4,1').value)") == "win"
    for stranger in [pyspiel.load_game("nim").new_initial_state(), "4,4"]:
        with pytest.raises(hindsolve.BadPositionError):
            table.query(stranger)
    chess = pyspiel.load_game("chess")
    with pytest.raises(hindsolve.BadPositionError, match="set up"):
        OpenSpiel(chess).text(chess.new_initial_state("k7/8/1K6/8/8/8/8/6Q1 w - - 0 1"))


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("kuhn_poker", "hidden"),
        ("backgammon", "chance"),
        ("matrix_rps", "take turns"),
        ("quoridor(players=4)", "4 players"),
        ("cliff_walking", "not opposed"),
    ],
)
def test_other_kinds_of_game_are_refused_with_the_reason(name, why):
    with pytest.raises(hindsolve.BadGameError, match=why):
        hindsolve.solve(pyspiel.load_game(name))


SMALLER = {
    "amazons": "board_size=6",
    "breakthrough": "rows=4,columns=3",
    "clobber": "rows=3,columns=4",
    "connect_four": "rows=4,columns=4",
    "gomoku": "size=3,connect=3",
    "havannah": "board_size=2,swap=true",
    "hex": "board_size=3,swap=true",
    "mnk": "m=3,n=3,k=3",
    "y": "board_size=4",
}


@pytest.mark.parametrize("name", sorted(_FORGETFUL))
def test_states_that_are_merged_play_alike_to_the_end(name):
    rules, chooser = OpenSpiel(pyspiel.load_game(f"{name}({SMALLER.get(name, '')})")), random.Random(1)
    first, pairs = {}, []
    # With few choices at each turn, games meet often.
    for _ in range(3000):
        state = rules.start()
        while not state.is_terminal() and state.move_number() < 12:
            state = state.child(chooser.choice(state.legal_actions()[:4]))
            if (other := first.setdefault(rules.identity(state), state)).history() != state.history():
                pairs.append((state, other))
        if len(pairs) > 200:
            break
    assert pairs
    for one, other in pairs:
        while not one.is_terminal():
            action = chooser.choice(one.legal_actions())
            one, other = one.child(action), other.child(action)
            assert rules.identity(one) == rules.identity(other)
