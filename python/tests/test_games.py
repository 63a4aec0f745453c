import collections
import functools
import json
import pickle
import re
import shlex
import traceback
from pathlib import Path

import lgame
import pytest

import hindsolve
from hindsolve import Move

PILE = """
import hindsolve

TAKES = (1, 2)

class Pile(hindsolve.Game):
    name = "pile"
    def start(self): return 20
    def moves(self, pile): return [(str(n), pile - n) for n in TAKES if n <= pile]
    def outcome(self, pile): return None if pile else "loss"
"""


class Pile(hindsolve.Game):
    def __init__(self, size=20):
        self._size = size

    def start(self):
        return self._size

    def moves(self, pile):
        return [(str(n), pile - n) for n in (1, 2) if n <= pile]

    def outcome(self, pile):
        return None if pile else "loss"


class Ends(hindsolve.Game):
    """Take a coin from either end of a row. After a 1 the same player goes on."""

    points = True
    coins = (3, 1, 9, 2, 1, 7, 4, 1, 8, 5)

    def start(self):
        return 0, len(self.coins)

    def moves(self, position):
        low, high = position
        for name, coin, rest in [
            ("left", self.coins[low], (low + 1, high)),
            ("right", self.coins[high - 1], (low, high - 1)),
        ]:
            yield Move(name, rest, keeps_turn=coin == 1, points=coin)

    def outcome(self, position):
        return 0 if position[0] == position[1] else None

    def layer(self, position):
        return len(self.coins) - position[1] + position[0]


def test_the_l_game_has_its_known_counts(command):
    table = hindsolve.solve(lgame.LGame())
    assert table.query().value == "draw"
    # From an independent program. De Bono's 2,296 arrangements, in eight orientations, are 18,368 for each side.
    counts = {"win": 2 * 8048, "draw": 2 * 10088, "loss": 2 * 232}
    assert collections.Counter(answer.value for answer in table.export()) == counts
    total = json.loads(command("stats", lgame.__file__, "--format", "json").stdout)["total"]
    assert [total["wins"], total["draws"], total["losses"]] == list(counts.values())
    with pytest.raises(hindsolve.BadPositionError, match="an L of x"):
        table.query("xxxx/oooo/**../....")


def test_the_l_game_keeps_its_colours_and_names_its_squares(command):
    after = "*oo./.xo./.xo./xx.* o"
    rules = lgame.LGame()
    assert rules.format(dict(rules.moves(rules.start()))["a1b1b2b3"]) == after
    lines = [line.split() for line in command("query", lgame.__file__, after).stdout.splitlines()]
    assert ["1", "x", "x", ".", "*"] in lines
    assert ["a", "b", "c", "d"] in lines


def test_points_and_kept_turns_agree_with_minimax():
    game = Ends()

    @functools.cache
    def margin(position):
        if game.outcome(position) is not None:
            return 0
        return max(it.points + margin(it.position) * (1 if it.keeps_turn else -1) for it in game.moves(position))

    hindsolve.check(game)
    table = hindsolve.solve(game, "t")
    positions = [(low, high) for high in range(11) for low in range(high + 1)]
    assert table.label(positions).margin.tolist() == list(map(margin, positions))
    after = table.query(["left", "left"])
    assert (after.position, after.margin) == ("2,10 lead=-2", margin((2, 10)) - 2)
    assert table.query(after.position) == after


def test_a_game_that_outgrows_what_is_remembered_of_it_is_still_right():
    table = hindsolve.solve(Pile(500_000), "t")
    piles = range(0, 500_001, 997)
    assert table.label(piles).value.tolist() == [1 if pile % 3 else -1 for pile in piles]


def test_positions_use_all_128_bits():
    class High(Pile):
        def moves(self, pile):
            return [(name, pile - int(name)) for name, _ in super().moves(pile - 2**128 + 30)]

        def outcome(self, pile):
            return super().outcome(pile - 2**128 + 30)

    table = hindsolve.solve(High(2**128 - 1), "t")
    assert [table.query(2**128 - 30 + pile).value for pile in (27, 28, 29)] == ["loss", "win", "win"]
    with pytest.raises(hindsolve.BadPositionError, match="whole number from 0"):
        table.query(2**128)


def test_a_file_goes_wherever_a_game_does(command):
    Path("pile.py").write_text(PILE)
    assert json.loads(command("query", "pile.py", "--format", "json").stdout)["moves"][0]["move"] == "2"
    suggested = command("solve", "pile.py", "-o", "t").stdout.splitlines()[-1].split()
    command(*suggested[1:])
    assert "--rules" in command("query", "t", status=1).stderr
    assert "You win" in command("play", "pile.py", input="best\n" * 9).stdout
    assert "OK" in command("verify", "t", "--deep", "--rules", "pile.py").stdout
    Path("plan.toml").write_text('[[solve]]\ngame = "pile.py"\n')
    command("batch", "plan.toml")
    assert hindsolve.open("pile.py").path.name.startswith("python-pile-")
    assert pickle.loads(pickle.dumps(hindsolve.open("t", rules="pile.py"))).query(3).value == "loss"
    assert "not a Python file" in command("solve", "missing.py", status=2).stderr

    Path("pile.py").write_text(PILE.replace("pile - n)", "pile - n + 0 // (pile - 7))"))
    for arguments in [["solve", "pile.py"], ["query", "pile.py", "9"]]:
        failed = command(*arguments, "--format", "json", status=1)
        assert failed.stderr.count("Traceback") == 1 and "moves(7) raised ZeroDivisionError" in failed.stderr
        assert json.loads(failed.stdout)["kind"] == "broken_rule" and "panic" not in failed.stderr


def test_an_exception_comes_back_with_its_traceback_and_position(capfd):
    class Failing(Pile):
        def outcome(self, pile):
            return {}["oops"] if pile == 7 else super().outcome(pile)

    # The larger pile is past what the first estimate samples, so that the solve's own threads meet it.
    for size in (20, 100_000):
        with pytest.raises(hindsolve.RuleError, match=r"outcome\(7\) raised KeyError") as raised:
            hindsolve.solve(Failing(size), f"t{size}")
        assert '["oops"]' in "".join(traceback.format_exception(raised.value.__cause__))
    assert capfd.readouterr().err == ""
    assert hindsolve.open(Pile()).query().value == "win"


@pytest.mark.parametrize(
    ("method", "result", "cause"),
    [
        ("start", [1], "start() gave [1]"),
        ("moves", None, "moves(20) gave None where a list"),
        ("moves", [], "moves(20) gave no move"),
        ("moves", [19], "moves(20) gave 19 where a move"),
        ("moves", [(19, "one")], "moves(20) gave (19, 'one') where a move"),
        ("moves", [("a", (0, {}))], "moves(20) gave (0, {}) where a position"),
        ("moves", [("a", float("nan"))], "where a position"),
        ("moves", [("a", 0), ("a", 0)], 'two moves the name "a"'),
        ("moves", [Move("a", 0, points=1)], "`points` is False"),
        ("outcome", False, "outcome(20) gave False"),
        ("outcome", "won", "outcome(20) gave 'won'"),
        ("layer", -1, "layer(20) gave -1"),
        ("symmetries", [[1, 2]], "symmetries(20) gave [1, 2]"),
        ("to_move", "me", "the same side"),
        ("format", 5, "format(20) gave 5"),
    ],
)
def test_nonsense_is_refused(method, result, cause):
    game = type("Odd", (Pile,), {method: lambda *_: result})()
    with pytest.raises(hindsolve.RuleError, match=re.escape(cause)):
        hindsolve.solve(game, "t").query()


def test_arguments_are_given_on_the_command_line_and_name_the_game(command):
    made = "def __init__(self, size=20, takes=(1, 2), misere=False, word=''): vars(self).update(locals())\n    name"
    source = PILE.replace("name", made).replace("return 20", "return self.size").replace("in TAKES", "in self.takes")
    Path("pile.py").write_text(source.replace('"loss"', '"win" if self.misere else "loss"'))

    def ask(name):
        answer = json.loads(command("query", name, "--format", "json").stdout)
        return answer["game"].partition(",rules=")[0], answer["value"]

    assert ask("pile.py") == ("python:pile,size=20,takes=1+2,misere=false", "win")
    for name in ["pile.py,size=21", "pile.py:size=21", "pile.py:Pile,size=21", "pile.py:Pile(21)", "pile.py:21"]:
        assert ask(name) == ("python:pile,size=21,takes=1+2,misere=false", "loss")
    assert ask("pile.py,size=21,takes=(1,2,3),misere,word=a b") == (
        "python:pile,size=21,takes=1+2+3,misere=true,word=a_b",
        "loss",
    )
    assert "it takes size, takes" in command("query", "pile.py,sise=3", status=2).stderr
    command(*shlex.split(command("solve", "pile.py,size=9").stdout.splitlines()[-1])[1:])
    (folder,) = Path().glob("python-pile-size9-*.hs")
    assert "size=9" in command("query", folder, "--rules", "pile.py", status=1).stderr
    assert hindsolve.open("pile.py,size=9").path == folder.absolute()
    assert pickle.loads(pickle.dumps(Pile(7)))._arguments == {"size": 7}
