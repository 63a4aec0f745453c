import os
import subprocess
import sys
from pathlib import Path

import pytest

import hindsolve

RULES = Path(__file__).resolve().parent / "rules"
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "examples"))
sys.path.insert(0, str(RULES))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    return hindsolve.solve("connect:5x4", tmp_path_factory.mktemp("small"), distance=True)


@pytest.fixture
def command():
    """Runs the `hindsolve` that was installed beside this interpreter."""

    def run(*arguments, status=0, input=""):
        program = Path(sys.executable).with_name("hindsolve")
        done = subprocess.run([program, *map(str, arguments)], input=input, capture_output=True, text=True, timeout=300)
        assert done.returncode == status, done
        return done

    return run


@pytest.fixture
def script():
    """Runs Python in another process, which can import the tests' rules, and gives what it prints."""

    def run(code, **environment):
        environment = {**os.environ, "PYTHONPATH": str(RULES), **environment}
        done = subprocess.run(
            [sys.executable, "-c", code], env=environment, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
