import collections
import functools
import json
import pickle
import re
import traceback
import types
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
    # From an independent program. De Bono's 2,296 arrangements, in eight orientations, are the 18,368.
    counts = {"win": 8048, "draw": 10088, "loss": 232}
    assert collections.Counter(answer.value for answer in table.export()) == counts
    total = json.loads(command("stats", lgame.__file__, "--format", "json").stdout)["total"]
    assert [total["wins"], total["draws"], total["losses"]] == list(counts.values())
    with pytest.raises(hindsolve.BadPositionError, match="an L of x"):
        table.query("xxxx/oooo/**../....")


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


@pytest.mark.parametrize(("old", "new"), [("(1, 2)", "(1, 3)"), ("pile - n", "pile - n * 1"), ('"loss"', '"win"')])
def test_edited_rules_are_never_answered_from_an_old_table(old, new):
    Path("pile.py").write_text(PILE)
    before = hindsolve.solve("pile.py", "t").game
    Path("pile.py").write_text(f"# Nothing that the rules use has changed.\n{PILE}\nOTHER = 1\n")
    assert hindsolve.open("t", rules="pile.py").game == before
    Path("pile.py").write_text(PILE.replace(old, new))
    with pytest.raises(hindsolve.IncompatibleError):
        hindsolve.open("t", rules="pile.py")
    with pytest.raises(hindsolve.BadRequestError):
        hindsolve.solve("pile.py", "t")


def test_the_digest_sees_attributes_closures_and_helpers_and_never_changes():
    def taking(most):
        @functools.cache
        def takes():
            return range(1, most + 1)

        class Taking(Pile):
            def moves(self, pile):
                return [(str(n), pile - n) for n in takes() if n <= pile]

        return Taking()

    names = [hindsolve.open(game).game for game in [Pile(), Pile(), Pile(21), taking(2), taking(2), taking(3)]]
    assert [names.index(name) for name in names] == [0, 0, 2, 3, 3, 5]
    Path("pile.py").write_text(PILE)
    assert hindsolve.open("pile.py").game == "python:pile,rules=875bcd7f9a0a8b95"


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
        ("start", -1, "start() gave -1"),
        ("start", "a", "start() gave 'a'"),
        ("moves", None, "moves(20) gave None where a list"),
        ("moves", [], "moves(20) gave no move"),
        ("moves", [19], "moves(20) gave 19 where a move"),
        ("moves", [(19, "one")], "moves(20) gave (19, 'one') where a move"),
        ("moves", [("a", 0.0)], "moves(20) gave 0.0 where a position"),
        ("moves", [("a", 2**128)], "where a position"),
        ("moves", [("a", 0), ("a", 0)], 'two moves the name "a"'),
        ("moves", [Move("a", 0, points=1)], "`points` is False"),
        ("outcome", False, "outcome(20) gave False"),
        ("outcome", "won", "outcome(20) gave 'won'"),
        ("layer", -1, "layer(20) gave -1"),
        ("symmetries", [(1, 2)], "symmetries(20) gave (1, 2)"),
        ("to_move", "me", "the same side"),
        ("format", 5, "format(20) gave 5"),
    ],
)
def test_nonsense_is_refused(method, result, cause):
    game = type("Odd", (Pile,), {method: lambda *_: result})()
    with pytest.raises(hindsolve.RuleError, match=re.escape(cause)):
        hindsolve.solve(game, "t").query()


def test_a_check_finds_a_false_symmetry():
    class Mirrored(Pile):
        def symmetries(self, pile):
            return [20 - pile]

    with pytest.raises(hindsolve.RuleError, match="breaks a rule at"):
        hindsolve.check(Mirrored())


@pytest.mark.parametrize("change", ["game.takes = (1, 3)", "type(game).takes = (1, 3)", "TAKES = (1, 3)"])
def test_an_open_table_refuses_rules_that_have_changed(change):
    space = {"__name__": "notebook"}
    exec(PILE.replace("in TAKES", "in self.takes or TAKES") + "\nPile.takes = ()\ngame = Pile()", space)
    tables = [hindsolve.open(space["game"]), hindsolve.solve(space["game"], "t")]
    space["TAKES"] = tuple(range(1, 3))
    assert tables[1].query(3).value == "loss"
    exec(change, space)
    for table in tables:
        with pytest.raises(hindsolve.IncompatibleError, match="changed"):
            table.query(3)


def test_a_solve_on_the_spot_has_the_tables_own_rules():
    space = {"__name__": "notebook"}
    exec(PILE.replace("in TAKES", "in self.takes") + "\nPile.takes = TAKES", space)
    table, other = hindsolve.open(space["Pile"]()), space["Pile"]()
    hindsolve.open(other)
    other.takes = (1, 2, 3)
    assert table.query(3).value == "loss"


def test_the_digest_tells_lambdas_apart():
    names = set()
    for which, last in [(0, 3), (1, 3), (1, 4)]:
        lambdas = f"\nTAKES = [\n    lambda: (1, 2), lambda: (1,)\n    + ({last},)\n][{which}]\n"
        Path("pile.py").write_text(PILE.replace("in TAKES", "in TAKES()") + lambdas)
        names.add(hindsolve.open("pile.py").game)
    assert len(names) == 3


@pytest.mark.parametrize("path", ["outer.inner", "self.held"])
def test_the_digest_follows_modules(path):
    space = {"__name__": "notebook", "outer": types.ModuleType("outer")}
    inner = space["outer"].inner = types.ModuleType("outer.inner")
    exec(PILE.replace("in TAKES", f"in {path}.TAKES"), space)
    game, names = space["Pile"](), set()
    game.held = inner if path == "self.held" else None
    for inner.TAKES in [(1, 2), (1, 3)]:
        names.add(hindsolve.open(game).game)
    assert len(names) == 2
