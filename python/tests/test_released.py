"""What the docs of the release 19a3b11 show, and the tables that it made. Never edit these to fit a change."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import false_symmetry
import golden_games
import numpy as np
import pytest
from golden_games import Ends, Pile, Wythoff

import hindsolve

GOLDEN = Path(__file__).resolve().parent / "golden"


def test_its_tables_open_whole(command):
    for name, game in [("pile.hs", Pile()), ("wythoff.hspack", Wythoff()), ("ends.hspack", Ends())]:
        table = hindsolve.open(GOLDEN / f"19a3b11-{name}", rules=game)
        rows = [
            sorted((it.position, it.value, it.plies_to_end, it.margin) for it in each.export())
            for each in (table, hindsolve.solve(game))
        ]
        assert rows[0] == rows[1] and len(rows[0]) > 20 and table.verify() > 20
        assert pickle.loads(pickle.dumps(table)).query() == table.query()
        command("stats", table.path, "--rules", f"{golden_games.__file__}:{type(game).__name__}")
    assert hindsolve.open(GOLDEN / "19a3b11-pile-from-25.hs", rules=Pile()).query(24).value == "loss"
    shutil.copytree(GOLDEN / "19a3b11-pile.hs", "pile.hs")
    assert hindsolve.solve(Pile(), "pile.hs").game == "python:pile,rules=74fd6b6bbf74ed3e"


def test_its_tables_are_refused_other_rules_and_false_ones():
    for name, game in [
        ("pile.hs", Pile(most=3)),
        ("pile.hs", Pile(21)),
        ("pile.hs", Wythoff()),
        ("pile-from-25.hs", Pile(most=3)),
        ("false-symmetry.hspack", false_symmetry.Hex()),
    ]:
        with pytest.raises(hindsolve.IncompatibleError):
            hindsolve.open(GOLDEN / f"19a3b11-{name}", rules=game)


def test_its_calls_on_tables():
    options = {"distance": True, "method": "diagram", "keep_every": 1, "threads": 1, "memory": 1 << 30}
    table = hindsolve.solve("connect:5x4", "c54.hs", **options, time_limit=600, force=False, progress=False)
    answer = table.query("3322", line=True)
    assert (answer.value, answer.plies_to_end, answer.score, answer.best_moves) == ("win", 3, 7, ["4"])
    assert (answer.finished, answer.to_move, answer.moves[0].move, len(answer.best_line)) == (False, "x", "4", 3)
    assert table.query([2, 2, 1, 1], first_column=0).best_moves == ["3"]
    assert hindsolve.solve("connect:4x3", "part", start="11", keep_to=8, progress=lambda share: None).info.start
    assert hindsolve.estimate("connect:5x4").table_bytes > 0
    assert (table.game, table.path.name, table.info.method) == ("connect:5x4", "c54.hs", "diagram")
    assert [it.ply for it in table.sample(2, ply=3, seed=1, unique=True)] == [3, 3]
    assert len(list(table.export(ply=1))) == 5 and table.verify(10) == 10
    review = table.review("1122543")
    assert review.mistakes and 0 <= min(review.accuracy_first, review.accuracy_second) < 1
    assert table.picture("33").svg.startswith("<svg")

    boards = np.zeros((2, 4, 5), np.int8)
    boards[1, 3, 0] = 1
    labels = table.label(boards, threads=1)
    assert labels.value.tolist() == [0, 1] and labels.move_values.tolist() == [[-1, 0, 0, 0, -1], [0, 1, 0, 0, 0]]
    assert labels.legal.all() and labels.valid.all() and not labels.finished.any() and labels.moves == list("12345")
    assert labels.plies_to_end[0] == labels.move_plies_to_end[0, 1] == -1 and labels.margin is labels.move_margins
    assert labels.score.tolist() == labels.move_scores.max(axis=1).tolist()
    assert table.label(boards.reshape(2, 20), layout="kaggle", moves=False).value.tolist() == [0, 1]
    assert table.label(boards + 1, errors="mask").value.tolist() == [-2, -2]
    with pytest.raises(hindsolve.BadPositionError) as raised:
        table.label(boards + 1)
    assert (raised.value.row, raised.value.kind) == (0, "bad_position") and isinstance(raised.value, ValueError)


def test_its_calls_on_games_and_trees(command):
    hindsolve.check(Wythoff())
    assert hindsolve.solve(Pile(), "pile.hs").query(20).best_moves == ["2"]
    assert hindsolve.open("pile.hs", rules=Pile()).game.startswith("python:pile,")
    assert hindsolve.open(Wythoff()).query("1,2").value == hindsolve.open(Wythoff()).query((3, 5)).value == "loss"
    assert hindsolve.open(Ends()).query("1,6,1 lead=-3").margin == 3
    command("solve", f"{golden_games.__file__}:Pile")
    command("stats", "pile.hs", "--rules", f"{golden_games.__file__}:Pile")
    report = hindsolve.tree("centipede:moves=4", count=False)
    assert report.payoffs and report.text and report.svg
    errors = ["BadGame", "BadPosition", "BadRequest", "OutsideTable", "Unfinished", "Damaged", "Incompatible"]
    for name in [*errors, "WillNotFit", "Rule"]:
        assert issubclass(getattr(hindsolve, f"{name}Error"), hindsolve.Error)


def test_the_commands_that_copies_of_its_recipe_run(command):
    """The recipe, ask_hindsolve.py, drove `query --batch` with a file and through a pipe that it kept open."""
    common = ["query", "--format=json", "--quiet", "--first-column=0"]
    Path("games").write_text("121212\n9\n")
    done = command(*common, "--batch=games", "--no-moves", "--", "connect:4x4", status=2)
    good, bad = map(json.loads, done.stdout.splitlines())
    fields = {"line": 1, "position": "121212", "game": "connect:4x4", "finished": False, "value": "win"}
    assert good.items() >= {**fields, "plies_to_end": 1, "score": 5}.items()
    assert bad["line"] == 2 and bad["error"]

    arguments = [sys.executable, "-m", "hindsolve", *common, "--batch=-", "--input=lines", "--", "connect:4x4"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        rows = []
        for position in ["start", "x", "position", "-", ".", "9" * 100_000, "121212"]:
            print(position, file=process.stdin, flush=True)
            rows.append(json.loads(process.stdout.readline()))
    assert [(row["line"], "error" in row) for row in rows] == [(line, 1 < line < 7) for line in range(1, 8)]
    assert rows[-1]["moves"][0].items() >= {"move": "1", "value": "win", "plies_to_end": 1, "score": 5}.items()

    # A row with no line is how it knew that the table had failed.
    assert "line" not in json.loads(command(*common, "--batch=games", "--", "missing.hs", status=2).stdout)
