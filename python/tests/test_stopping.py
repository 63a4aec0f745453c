"""Rules that never return can be stopped, and show where they were."""

import re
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
COMPILED = TELLING.replace("pass", "sum(__import__('itertools').count())")
STOPPED = "was still running|a rule did not return"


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


def test_a_time_limit_stops_an_endless_rule_in_python():
    class Stuck(endless_rule.Pile):
        # It is the first rule to be called, so no other can be found running, however slow the machine is.
        def outcome(self, pile):
            while True:
                pass

    with pytest.raises(hindsolve.UnfinishedError, match=r"outcome\(9\) was still running") as raised:
        hindsolve.solve(Stuck(), time_limit=0)
    assert raised.value.kind == "time_limit"
    assert raised.value.__cause__.__traceback__.tb_frame.f_code.co_name == "outcome"
    assert hindsolve.open("tictactoe").query().value == "draw"


@pytest.mark.parametrize(
    "source",
    [SOURCE, SOURCE + "\nwhile True: pass", SOURCE.replace("pass", "sum(__import__('itertools').count())")],
    ids=["in a rule", "on import", "in compiled code"],
)
def test_a_time_limit_stops_the_command(source, command):
    # Where the limit finds it is up to the machine. The tests with signals know where it is.
    Path("endless.py").write_text(source)
    assert re.search(STOPPED, command("solve", "endless.py", "--time-limit", "1s", status=3).stderr)


@pytest.mark.parametrize(
    ("source", "by"),
    [(TELLING, signal.SIGINT), (DEEP, signal.SIGTERM), (COMPILED, signal.SIGINT)],
    ids=["early", "deep", "in compiled code"],
)
def test_a_signal_stops_an_endless_rule(source, by):
    Path("endless.py").write_text(source)
    status, errors = stopped(["-m", "hindsolve", "solve", "endless.py"], by)
    assert status == 128 + by and re.search(STOPPED, errors) and "in moves" in errors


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
    # No Python runs between the signal and the call, so it is heard within the call or after that has returned.
    # A call that ends before its first look shows nothing, and is made again.
    code = """
import _thread, functools, operator, signal, hindsolve
from hindsolve import _native
solve, results = _native.tree, []
def interrupted(request):
    results.extend(map(operator.call, [_thread.interrupt_main, functools.partial(solve, request)]))
_native.tree = interrupted
signal.signal(signal.SIGINT, signal.default_int_handler)
while len(results) != 1:
    results.clear()
    try:
        hindsolve.tree("centipede:moves=900000")
    except KeyboardInterrupt:
        pass
print(results)
"""
    assert script(code) == "[None]"
