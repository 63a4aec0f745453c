import copy
import doctest
import json
import multiprocessing
import os
import pickle
import signal
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest

import hindsolve


def test_the_page_shows_what_happens():
    page = Path(__file__).resolve().parents[2] / "docs/python.md"
    # A closing fence would be taken for part of the output before it.
    text = page.read_text(encoding="utf-8").replace("```", "\n")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0))
    assert result.failed == 0 and result.attempted > 10


def test_an_answer_has_the_fields_of_the_commands_json(small, command):
    printed = json.loads(command("query", small.path, "3342", "--line", "--format", "json").stdout)
    answer = small.query("3342", line=True)
    for field in ["game", "position", "to_move", "finished", "value", "plies_to_end", "score", "best_line"]:
        assert getattr(answer, field) == answer[field] == printed[field]
    assert [(it.move, it.score) for it in answer.moves] == [(it["move"], it["score"]) for it in printed["moves"]]
    assert answer.best_moves == [it["move"] for it in printed["moves"] if it["score"] == printed["score"]]


def test_a_list_of_columns_must_say_what_it_counts_from(small):
    zero, one = small.query([2, 2, 3, 1], first_column=0), small.query("3342")
    assert zero.position == one.position == small.query((3, 3, 4, 2), first_column=1).position
    assert [int(it.move) + 1 for it in zero.moves] == [int(it.move) for it in one.moves]
    assert small.query("2231", first_column=0) == zero
    with pytest.raises(hindsolve.BadRequestError, match="first_column"):
        small.query([2, 2])
    with pytest.raises(hindsolve.BadPositionError, match="move 5"):
        small.query([0] * 5, first_column=0)
    rooted = hindsolve.solve("connect:4x3", "rooted", start="11")
    assert rooted.query([0, 0, 1], first_column=0).position == rooted.query("112").position
    with pytest.raises(hindsolve.BadRequestError, match="solved from"):
        rooted.review([0, 0, 1], first_column=0)
    for nonsense in [[1.5], 44, b"44", None, [[1]]]:
        with pytest.raises(TypeError):
            small.query(nonsense, first_column=0)


def test_errors_have_kinds(small):
    with pytest.raises(hindsolve.BadGameError):
        hindsolve.open("konnect:4x4")
    with pytest.raises(hindsolve.WillNotFitError):
        hindsolve.solve("connect:10x10")
    with pytest.raises(hindsolve.OutsideTableError):
        hindsolve.solve("connect:4x3", "rooted", start="00", first_column=0).query("22")
    table = hindsolve.solve("tictactoe", "t")
    assert table.verify() == 765 and table.info.complete
    for segment in Path("t").glob("values*"):
        segment.write_bytes(b"cut")
    with pytest.raises(hindsolve.DamagedError) as raised:
        hindsolve.open("t").label(["b2"], errors="mask")
    again = pickle.loads(pickle.dumps(raised.value))
    assert (again.kind, again.row) == ("damaged", 0)
    assert hindsolve.solve("tictactoe", "t").query("b2").value == "draw"


def test_ctrl_c_stops_a_solve_and_the_same_call_resumes(capfd):
    # A shell has its background jobs ignore the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    shares = []

    def interrupt(share):
        shares.append(share)
        os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        hindsolve.solve("connect:6x5", "t", threads=1, progress=interrupt)
    assert shares[0] < 1 and not Path("t/manifest").exists()
    assert hindsolve.solve("connect:6x5", "t", threads=1, progress=True).query().value == "draw"
    assert "connect:6x5 [" in capfd.readouterr().err


def work(table):
    solved = hindsolve.solve("connect:4x3", f"{os.getpid()}.hs")
    return table.label(["1", "22"] * 500).value.sum().item(), solved.query().value


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_table_works_in_other_processes(small, method):
    for table in [small, hindsolve.open("connect:4x4")]:
        here = work(table)
        with multiprocessing.get_context(method).Pool(1) as pool:
            assert pool.apply_async(work, [table]).get(120) == here
        assert work(copy.deepcopy(table)) == here


def test_a_fork_does_not_delete_a_table_that_was_solved_on_the_spot():
    table = hindsolve.open("connect:4x4")
    table.query()
    if not (child := os.fork()):
        del table
        os._exit(0)
    os.waitpid(child, 0)
    assert table.verify(samples=100) == 100


def test_other_threads_run_while_positions_are_labelled(small):
    turns, done = 0, threading.Event()
    boards = [[0] * 20] * 100_000
    worker = threading.Thread(target=lambda: (small.label(boards, threads=1), done.set()))
    worker.start()
    while not done.wait(0.001):
        turns += 1
    assert turns > 10


def test_sample_export_and_review_agree_with_the_commands(small, command):
    def rows(*arguments, input=""):
        return [json.loads(line) for line in command(*arguments, "--format", "json", input=input).stdout.splitlines()]

    samples = small.sample(30, seed=3, value="win", min_distance=3, skill=0.5, unique=True)
    options = ["-n", 30, "--seed", 3, "--value", "win", "--min-distance", 3, "--skill", 0.5, "--unique"]
    assert [it.played for it in samples] == [it["played"] for it in rows("sample", small.path, *options)]
    exported = [(it.position, it.score) for it in small.export(ply=7, value="loss", limit=3000)]
    printed = rows("export", small.path, "--ply", 7, "--value", "loss", "--limit", 3000)
    assert exported == [(it["position"], it["score"]) for it in printed] and exported

    review, (printed,) = small.review("1122543"), rows("review", small.path, "-", input="1122543")
    assert [(it.ply, it.best) for it in review.mistakes] == [(it["ply"], it["best"]) for it in printed["mistakes"]]
    from_zero = small.review([0, 0, 1, 1, 4, 3, 2], first_column=0)
    assert [int(it.move) + 1 for it in from_zero.mistakes] == [int(it.move) for it in review.mistakes] != []
    with pytest.raises(hindsolve.BadRequestError, match="win, draw or loss"):
        small.export(value="won")


def test_an_estimate_and_a_tree():
    assert hindsolve.estimate("connect:5x4").fits and not hindsolve.estimate("connect:10x10").fits
    fredo = {"Fredo": {"Abscond": [-100, "loot"], "Honor": [150, 250]}}
    game = {
        "players": ["Charlie", "Fredo"],
        "parameters": {"loot": 500},
        "game": {"Charlie": {"Invest": fredo, "Don't": [0, 0]}},
    }
    assert hindsolve.tree(game).opening == "Don't"
    assert hindsolve.tree(game, set={"loot": 200}).payoffs == ["150", "250"]
    assert "sweep" in hindsolve.tree(game, sweep=("loot", 0, 500), threats=True).json
    assert hindsolve.tree("centipede:moves=4").equilibrium_count == "1"
    with pytest.raises(hindsolve.BadRequestError, match="the game"):
        hindsolve.tree("players: [A]\ngame: [")


def test_tables_and_trees_are_pictures(small):
    for shown in [small, small.picture("334"), hindsolve.open("kalah:2x2"), hindsolve.tree("centipede:moves=4")]:
        assert ElementTree.fromstring(shown._repr_svg_()).tag.endswith("svg")
    assert small.picture("334").svg.count("<circle") == 3
    assert hindsolve.open("chess:KQvK")._repr_svg_() is None


def test_the_command_can_run_itself_and_keeps_its_statuses(command):
    assert (
        json.loads(command("query", "tictactoe", "z9", "--format", "json", status=2).stdout)["kind"] == "bad_position"
    )
    assert hindsolve.__version__ in command("--version").stdout
    assert len(json.loads(command("bench", "--quick", "--threads", 1, "--format", "json").stdout)["results"]) == 4


def test_each_number_of_a_list_is_one_move(small):
    with pytest.raises(hindsolve.BadPositionError, match="move 1"):
        small.query([12], first_column=1)


def test_a_replaced_table_does_not_answer_for_the_old_one():
    table = hindsolve.solve("connect:4x3,k=3", "t")
    pickled = pickle.dumps(table)
    Path("t").rename("old")
    hindsolve.solve("connect:4x3", "t")
    for use in (lambda: pickle.loads(pickled), lambda: table.query([0], first_column=0)):
        with pytest.raises(hindsolve.IncompatibleError, match="now holds"):
            use()
