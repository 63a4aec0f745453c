import copy
import doctest
import json
import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from golden_games import Pile

import hindsolve


def test_the_page_shows_what_happens():
    page = Path(__file__).resolve().parents[2] / "docs/python.md"
    # A closing fence would be taken for part of the output before it.
    text = page.read_text(encoding="utf-8").replace("```", "\n")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0))
    assert result.failed == 0 and result.attempted > 10


@pytest.mark.parametrize(
    ("game", "position"),
    [
        ("connect:4x4", "112233"),
        ("kalah:3x2", "start"),
        ("nim:3+4+5", "start"),
        ("chess:KQvK", "k7/8/1K6/8/8/8/8/6Q1 w - - 3 9"),
        ("chess:KRvK,fifty", "8/8/8/4k3/8/8/8/R3K3 w - - 0 1"),
        ("chess:KRvK", "8/8/8/4k3/8/8/8/R3K3 w - - 99 80"),
    ],
)
def test_an_answer_has_every_field_of_the_commands_json(game, position, command):
    def assert_carries(record, printed):
        for field, value in printed.items():
            held = getattr(record, field)
            if field == "moves":
                for move, its in zip(held, value, strict=True):
                    assert_carries(move, its)
            else:
                assert held == record[field] == (tuple(value) if isinstance(held, tuple) else value), field

    printed = json.loads(command("query", game, position, "--line", "--format", "json").stdout)
    answer = hindsolve.open(game).query(position, line=True)
    assert_carries(answer, printed)
    assert answer.best_move in answer.best_moves


def test_no_field_of_the_jsons_schema_is_missing():
    """Some fields are written only for rare positions, which the test above could miss."""
    kinds = json.loads((Path(__file__).resolve().parents[2] / "docs/output.schema.json").read_text())["$defs"]
    # An error is an exception, and the others are of a batch and of a solve's report.
    others = {"error", "kind", "line", "table", "table_bytes", "seconds", "already_complete"}
    for kind, record in [("answer", hindsolve.Sample), ("move", hindsolve.RankedMove)]:
        assert set(kinds[kind]["properties"]) - others <= {*record.__match_args__, *dir(record)}


@pytest.mark.parametrize(
    "call",
    [
        lambda table: table.sample(-1),
        lambda table: table.sample(2**64),
        *(lambda table, name=name: table.sample(1, **{name: -1}) for name in ["ply", "seed", "min_distance", "skill"]),
        *(lambda table, name=name: table.export(**{name: -1}) for name in ["ply", "limit"]),
        lambda table: table.export(ply=2**40),
        lambda table: table.verify(-1),
        lambda table: table.label(["1"], threads=-1),
        *(
            lambda _, name=name: hindsolve.solve("connect:4x3", **{name: -1})
            for name in ["memory", "threads", "time_limit", "keep_every", "keep_to", "first_column"]
        ),
        lambda _: hindsolve.solve("connect:4x3", time_limit=float("nan")),
        lambda _: hindsolve.estimate("connect:4x3", memory=-1),
        lambda _: hindsolve.tree("centipede:moves=4", level=-1),
        lambda _: hindsolve.tree("centipede:moves=4", ties="any"),
    ],
)
def test_a_number_out_of_bounds_is_a_bad_request(small, call):
    with pytest.raises(hindsolve.BadRequestError):
        call(small)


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


def test_ctrl_c_stops_a_solve_and_the_same_call_resumes(capfd, monkeypatch):
    # A shell has its background jobs ignore the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    reached, released, shares = threading.Event(), threading.Event(), []

    class Held(Pile):
        def outcome(self, pile):
            while pile == 3 and not released.is_set():
                reached.set()
            return super().outcome(pile)

    def interrupt(share):
        if reached.is_set():
            shares.append(share)
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        hindsolve.solve(Held(30_000), "t", progress=interrupt)
    assert shares[0] < 1 and not Path("t/manifest").exists()
    released.set()
    monkeypatch.setattr(hindsolve.solving, "_QUIET_SECONDS", -1)
    assert hindsolve.solve(Held(30_000), "t", progress=True).query().value == "loss"
    assert "python:held,size=30000,most=2 [" in capfd.readouterr().err


def test_ctrl_c_stops_a_solve_whose_rules_all_return():
    class Boundless(Pile):
        def moves(self, pile):
            return [("more", pile + 1)]

    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        hindsolve.solve(Boundless(), "t", progress=lambda _: os.kill(os.getpid(), signal.SIGINT))
    assert not Path("t/manifest").exists()


def test_a_methods_options_are_keywords():
    assert hindsolve.solve("connect:4x4", "t", method="diagram", keep_every=2, keep_to=None).info.keep_every == 2
    for call in [hindsolve.solve, hindsolve.estimate]:
        with pytest.raises(hindsolve.BadRequestError, match="no method has the option --keep-all"):
            call("connect:4x4", keep_all=1)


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


@pytest.mark.parametrize("kind", [str, Path])
def test_a_game_file_goes_wherever_a_game_does(kind):
    shutil.copy(Path(__file__).resolve().parents[2] / "datasets/games/noughts.yaml", "mine.yaml")
    table = hindsolve.open(kind("mine.yaml"))
    assert pickle.loads(pickle.dumps(table)).query() == table.query() == hindsolve.solve(kind("mine.yaml"), "t").query()
    Path("mine.yaml").unlink()
    assert hindsolve.open(kind("t")).query().value == "draw"


def test_saturation_finds_the_winning_openings_of_hex():
    table = hindsolve.solve("hex:3x3", "t", method="saturate")
    assert (table.info.method, table.query().value) == ("saturate", "win")
    listed = hindsolve.solve("hex:3x3", "listed", method="enumerate")
    winning = [{move.move for move in it.query().moves if move.value == "win"} for it in (table, listed)]
    assert winning[0] == winning[1] and len(winning[0]) == 5


def test_a_fork_does_not_delete_a_table_that_was_solved_on_the_spot():
    table = hindsolve.open("connect:4x4")
    table.query()
    if not (child := os.fork()):
        del table
        os._exit(0)
    os.waitpid(child, 0)
    assert table.verify(samples=100) == 100


def test_a_fork_while_another_thread_begins_a_search_leaves_a_child_that_answers(script):
    forks = """
import os, signal, threading, time, hindsolve
DEEP = "5573137364353463"
for delay in range(8):
    table = hindsolve.open("connect:7x6")
    table.query("4453")
    search = threading.Thread(target=table.query, args=(DEEP,))
    search.start()
    time.sleep(delay / 8000)
    if not os.fork():
        signal.alarm(60)
        table.query(DEEP)
        os._exit(0)
    assert os.wait()[1] == 0, "a child hung"
    search.join()
print(table.query(DEEP).value)
"""
    assert script(forks) == hindsolve.open("connect:7x6").query("5573137364353463").value


def test_other_threads_run_while_positions_are_labelled(small):
    boards, turns = np.zeros((200_000, 20), np.int8), []
    worker = threading.Thread(target=small.label, args=(boards,), kwargs={"threads": 1})
    # With so long an interval, this thread runs only where the other lets go of the lock, or has ended.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker.start()
        while frame := sys._current_frames().get(worker.ident):
            turns.append(frame.f_code.co_name)
            worker.join(0.001)
    finally:
        sys.setswitchinterval(interval)
    assert "label" in turns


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
