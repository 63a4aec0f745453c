"""Rules are checked before a solve, and a table against the rules that open it."""

import json
import random
from pathlib import Path

import false_symmetry
import outside_data
import pytest
from golden_games import Pile

import hindsolve

LARGE = 150_000
PILE = """
import hindsolve

TAKES, OPTIONS, TRAPS = (1, 2), {"misere": False}, [-1]

class Pile(hindsolve.Game):
    takes = ()
    def __init__(self, size=20): self.size = size
    def start(self): return self.size
    def moves(self, pile): return [(str(n), pile - n) for n in self.takes or TAKES if n <= pile]
    def outcome(self, pile): return None if pile and pile not in TRAPS else "win" if OPTIONS["misere"] else "loss"
"""


def notebook(source=PILE):
    space = {"__name__": "notebook"}
    exec(source, space)
    return space


def test_a_false_symmetry_is_refused_before_a_solve(command):
    for call in [hindsolve.check, hindsolve.solve, lambda game: hindsolve.open(game).query()]:
        with pytest.raises(hindsolve.RuleError, match="symmetr"):
            call(false_symmetry.Hex())
    assert "breaks a rule at" in command("solve", false_symmetry.__file__, status=1).stderr
    assert not list(Path().glob("*.hs"))


def test_a_symmetry_that_is_false_in_one_position_is_found():
    class Twins(Pile):
        def symmetries(self, pile):
            return {9000: [9001], 9001: [9000]}.get(pile, [])

    # Random games from the start are cut short long before they come so far.
    with pytest.raises(hindsolve.RuleError, match="at 9001: a symmetry is false"):
        hindsolve.solve(Twins(50_000))


def test_rules_that_depend_on_chance_are_refused_but_the_order_of_moves_may():
    shuffler = random.Random(1)

    class Shuffled(Pile):
        def moves(self, pile):
            return shuffler.sample(super().moves(pile), min(pile, 2))

    class Dicey(Pile):
        def moves(self, pile):
            return [shuffler.choice(super().moves(pile))]

    table = hindsolve.solve(Shuffled())
    assert {table.query(20).best_move for _ in range(20)} == {"2"}
    with pytest.raises(hindsolve.RuleError, match="from call to call"):
        hindsolve.solve(Dicey())


def test_rules_that_read_the_environment_never_meet_an_old_table(command, monkeypatch):
    monkeypatch.setenv("MOST", "3")
    command("solve", outside_data.__file__)
    table = hindsolve.solve(outside_data.Pile(), "t")
    monkeypatch.setenv("MOST", "2")
    answer = json.loads(command("query", outside_data.__file__, "--format", "json").stdout)
    assert (answer["value"], answer["plies_to_end"]) == ("loss", 14)
    refusal = command("query", "t", "--rules", outside_data.__file__, "--format", "json", status=1)
    assert json.loads(refusal.stdout)["kind"] == "incompatible"
    with pytest.raises(hindsolve.IncompatibleError):
        table.label([21], moves=False)


@pytest.mark.parametrize(("size", "trap"), [(20, 9), (60_000, 9), (LARGE, LARGE - 300)])
def test_a_table_is_refused_once_a_file_that_its_rules_read_has_changed(size, trap):
    class Trapped(Pile):
        def start(self):
            self.trap = int(Path("trap").read_text())
            return self.size

        def outcome(self, pile):
            return "win" if pile == self.trap else super().outcome(pile)

    Path("trap").write_text("-1")
    hindsolve.solve(Trapped(size), "t")
    assert hindsolve.open("t", rules=Trapped(size)).query(9).value == "loss"
    Path("trap").write_text(str(trap))
    with pytest.raises(hindsolve.IncompatibleError):
        hindsolve.open("t", rules=Trapped(size))


@pytest.mark.parametrize("size", [4, 10])
def test_states_that_are_numbered_as_they_are_met_are_right_or_refused(size):
    class Numbered(hindsolve.Game):
        def __init__(self):
            self.states, self.numbers = [], {}

        def number(self, piles):
            if self.numbers.setdefault(piles, len(self.states)) == len(self.states):
                self.states.append(piles)
            return self.numbers[piles]

        def start(self):
            return self.number((size,) * 4)

        def moves(self, number):
            piles = self.states[number]
            smaller = [(at, left) for at in range(4) for left in range(piles[at])]
            return [(f"{at}:{n}", self.number((*piles[:at], n, *piles[at + 1 :]))) for at, n in smaller]

        def outcome(self, number):
            return None if any(self.states[number]) else "loss"

    hindsolve.solve(Numbered(), "t")
    other = Numbered()
    other.start()
    other.number((1, 1, 0, 0))
    with pytest.raises(hindsolve.IncompatibleError):
        hindsolve.open("t", rules=other)
    game = Numbered()
    try:
        table = hindsolve.open("t", rules=game)
    except hindsolve.IncompatibleError:
        assert size == 10
    else:
        for number, (a, b, c, d) in enumerate(game.states[::]):
            assert table.query(number).value == ("win" if a ^ b ^ c ^ d else "loss")


@pytest.mark.parametrize("size", [20, LARGE])
@pytest.mark.parametrize(
    "edit", [("(1, 2)", "(1, 3)"), ('"loss"', '"draw"'), ("[-1]", "[7]"), ("if pile ", "if pile>1 ")]
)
def test_edited_rules_get_a_new_folder_and_are_refused_the_old_table(size, edit):
    Path("pile.py").write_text(PILE)
    before = hindsolve.solve(f"pile.py,size={size}")
    Path("pile.py").write_text(f"# Nothing that the rules use has changed.\n{PILE}\nOTHER = 1\n")
    assert hindsolve.open(f"pile.py,size={size}").path == before.path
    Path("pile.py").write_text(PILE.replace(*edit))
    assert hindsolve.open(f"pile.py,size={size}").path is None
    with pytest.raises(hindsolve.IncompatibleError):
        hindsolve.open(before.path, rules=f"pile.py,size={size}")
    with pytest.raises(hindsolve.BadRequestError):
        hindsolve.solve(f"pile.py,size={size}", before.path)


def test_a_small_game_keeps_its_table_through_any_edit_that_leaves_its_play_alone():
    Path("pile.py").write_text(PILE)
    before = hindsolve.solve("pile.py")
    Path("pile.py").write_text(PILE.replace("pile - n", "-n + pile").replace("(1, 2)", "[2, 1]"))
    assert hindsolve.open("pile.py").path == before.path


@pytest.mark.parametrize("size", [21, LARGE])
@pytest.mark.parametrize(
    "change",
    ["game.takes = (1, 3)", "type(game).takes = (1, 3)", "TAKES = (1, 3)", "OPTIONS['misere'] = True", "TRAPS[0] = 7"],
)
def test_an_open_table_refuses_rules_that_have_changed(size, change):
    space = notebook(f"{PILE}\ngame = Pile({size})")
    tables = [hindsolve.solve(space["game"], "t"), hindsolve.open(space["game"])][: 1 if size == LARGE else 2]
    space["TAKES"] = tuple(range(1, 3))
    assert [table.query(21).value for table in tables] == ["loss"] * len(tables)
    exec(change, space)
    for table in tables:
        for _ in range(2):
            with pytest.raises(hindsolve.IncompatibleError, match="changed"):
                table.query(21)


@pytest.mark.parametrize("size", [20, LARGE])
def test_rules_may_count_their_calls_and_keep_caches(size):
    class Caching(Pile):
        calls, names = 0, {}

        def outcome(self, pile):
            self.calls += 1
            return super().outcome(pile)

        def format(self, pile):
            return self.names.setdefault(pile, str(pile))

    table = hindsolve.solve(Caching(size), "t")
    assert [table.query(pile).value for pile in (3, 4, 5, 6)] == ["loss", "win", "win", "loss"]


def test_a_solve_on_the_spot_has_the_tables_own_rules():
    space = notebook()
    table, other = hindsolve.open(space["Pile"]()), space["Pile"]()
    held = hindsolve.open(other)
    other.takes = (1, 2, 3)
    assert table.query(3).value == "loss" and held.game == table.game
