"""Rules that never return can be stopped, and show where they were."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import endless_rule
import pytest

import hindsolve

SOURCE = Path(endless_rule.__file__).read_text()
TELLING = SOURCE.replace("        while pile", "        pile != 3 or print('stuck', flush=True)\n        while pile")
DEEP = TELLING.replace("return 9", "return 400_000")


def stopped(arguments, by):
    """The status and the errors of a process that gets a signal once it has printed a line."""

    def heed():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *arguments], preexec_fn=heed, **pipes) as process:
        try:
            assert process.stdout.readline() == "stuck\n"
            process.send_signal(by)
            return process.wait(120), process.stderr.read()
        finally:
            process.kill()


def test_a_time_limit_stops_an_endless_rule(command):
    done = command("solve", endless_rule.__file__, "--time-limit", "1s", "--format", "json", status=3)
    assert "moves(3) was still running" in done.stderr and 'endless_rule.py", line' in done.stderr
    assert json.loads(done.stdout)["kind"] == "time_limit"
    with pytest.raises(hindsolve.UnfinishedError, match=r"moves\(3\) was still running") as raised:
        hindsolve.solve(endless_rule.Pile(), time_limit=0.1)
    assert raised.value.__cause__.__traceback__.tb_frame.f_code.co_name == "moves"
    assert hindsolve.open("tictactoe").query().value == "draw"


@pytest.mark.parametrize(
    "source",
    [SOURCE + "\nwhile True: pass", SOURCE.replace("pass", "sum(__import__('itertools').count())")],
    ids=["on import", "in compiled code"],
)
def test_a_time_limit_stops_other_endless_code(source, command):
    Path("endless.py").write_text(source)
    assert 'endless.py", line' in command("solve", "endless.py", "--time-limit", "1s", status=3).stderr


@pytest.mark.parametrize(("source", "by"), [(TELLING, signal.SIGINT), (DEEP, signal.SIGTERM)], ids=["early", "deep"])
def test_a_signal_stops_an_endless_rule(source, by):
    Path("endless.py").write_text(source)
    status, errors = stopped(["-m", "hindsolve", "solve", "endless.py"], by)
    assert status == 128 + by and "moves(3) was still running" in errors and "in moves" in errors


@pytest.mark.parametrize(
    ("source", "call"),
    [
        (TELLING, "hindsolve.open('endless.py').query()"),
        (TELLING.replace("return 9", "return 15_000"), "hindsolve.open('endless.py').query()"),
        (DEEP, "hindsolve.solve('endless.py')"),
    ],
    ids=["early", "on the spot", "deep"],
)
def test_ctrl_c_stops_an_endless_rule_in_python(source, call):
    Path("endless.py").write_text(source)
    _, errors = stopped(["-c", f"import hindsolve; {call}"], signal.SIGINT)
    assert errors.endswith("KeyboardInterrupt\n") and "in moves" in errors


def test_ctrl_c_stops_a_tree(script):
    # The alarm's handler runs only when the call looks for signals, or after it has returned.
    code = """
import signal, hindsolve
from hindsolve import _native
solve, returned = _native.tree, []
def late(request):
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    returned.extend(map(solve, [request]))
_native.tree = late
signal.signal(signal.SIGVTALRM, signal.default_int_handler)
try:
    hindsolve.tree("centipede:moves=900000")
except KeyboardInterrupt:
    print(len(returned))
"""
    assert script(code) == "0"
