"""A table too large to check everywhere is held to the files and variables that its rules read."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

import hindsolve

# The jump is far from the start, and from the random games that sample a table.
GRID = """
import os, pathlib, hindsolve

def jumps():
    return {read} == "yes"

class Grid(hindsolve.Game):
    largest = 319, 319
    def start(self): return 319, 319
    def layer(self, at): return (638 - sum(at)) // 50
    def outcome(self, at): return None if any(at) else "loss"
    def moves(self, at):
        x, y = at
        if at == (0, 100) and jumps():
            return [("home", (0, 0))]
        return [(name, to) for name, to in [("l", (x - 1, y)), ("d", (x, y - 1))] if min(to) >= 0]
"""
FILE = 'pathlib.Path("jump.txt").read_text()'


def write(read, then=""):
    Path("grid.py").write_text(GRID.format(read=read) + then)


@pytest.fixture
def jump(monkeypatch):
    def say(word):
        Path("jump.txt").write_text(word)
        monkeypatch.setenv("JUMP", word)

    say("no")
    return say


def test_the_command_never_answers_from_a_stale_table(jump, command):
    def answer(*table, status=0):
        return json.loads(command("query", *table, "(0,110)", "--format", "json", status=status).stdout)

    write(FILE)
    command("solve", "grid.py")
    [old] = Path().glob("*.hs")
    assert answer("grid.py")["plies_to_end"] == 110
    jump("yes")
    assert answer(old, "--rules", "grid.py", status=1)["kind"] == "incompatible"
    command("solve", "grid.py")
    assert answer("grid.py").items() >= {"value": "win", "plies_to_end": 11}.items()


@pytest.mark.parametrize("read", [FILE, 'os.getenv("JUMP")', '__import__("os").environ["JUMP"]'])
def test_what_the_code_names_is_part_of_the_games_name(read, jump):
    write(read)
    before = hindsolve.open("grid.py")
    assert hindsolve.open("grid.py").game == before.game
    jump("yes")
    assert hindsolve.open("grid.py").game != before.game
    with pytest.raises(hindsolve.IncompatibleError, match=r"(?i)jump.* has changed"):
        before.query((0, 110))


@pytest.mark.parametrize("read", ['open("JUMP.TXT".lower()).read()', 'os.environ["jump".upper()]'])
def test_what_is_read_unnamed_must_be_read_near_the_start(read, jump):
    write(read)
    with pytest.raises(hindsolve.RuleError, match=r"(?i)jump.* only far from their start"):
        hindsolve.solve("grid.py", "refused")
    assert not Path("refused/manifest").exists()
    write(read, then="    def start(self):\n        jumps()\n        return 319, 319\n")
    assert hindsolve.solve("grid.py", "t").query((0, 110)).value == "loss"
    jump("yes")
    with pytest.raises(hindsolve.IncompatibleError):
        hindsolve.open("t", rules="grid.py")


def test_what_others_read_is_no_part_of_the_rules(jump):
    write('(open("log.txt", "a").close() or "no")')
    table = hindsolve.solve("grid.py", "t", progress=lambda _: (Path("jump.txt").read_text(), os.getenv("JUMP")))
    jump("yes")
    assert table.query((0, 110)).value == "loss"


def test_a_module_that_a_rule_imports_and_a_large_array_are_part_of_the_name():
    write("late() and CELLS[7]", then='\nimport numpy\nCELLS = numpy.load("cells" + ".npy")\n')
    with Path("grid.py").open("a") as file:
        file.write("def late():\n    import late_rules\n    return late_rules.JUMPS\n")
    names = set()
    for jumps, cell in [(0, 0), (1, 0), (1, 1), (0, 0)]:
        Path("late_rules.py").write_text(f"JUMPS = {jumps}")
        np.save("cells.npy", np.arange(50_000) == cell)
        names.add(hindsolve.open("grid.py").game)
    assert len(names) == 3


def test_a_table_with_a_released_kind_of_name_opens_until_its_rules_contradict_it(jump, command):
    write(FILE)
    command("solve", "python:grid,rules=0123456789abcdef", "--rules", "grid.py", "--output", "t")
    assert hindsolve.open("t", rules="grid.py").query((0, 110)).value == "loss"
    jump("yes")
    with pytest.raises(hindsolve.IncompatibleError):
        hindsolve.open("t", rules="grid.py")
    with pytest.raises(hindsolve.BadRequestError):
        hindsolve.solve("grid.py", "t")
