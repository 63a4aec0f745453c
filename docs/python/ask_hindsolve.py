"""Ask a hindsolve table from Python, through `hindsolve query --batch`. Copy this file into your project."""

import contextlib
import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal, NotRequired, Self, TypedDict, cast

PROGRAM = os.environ.get("HINDSOLVE_BINARY", "hindsolve")

Value = Literal["win", "draw", "loss"]


class Move(TypedDict):
    """A legal move, and what it is worth to the player who makes it."""

    move: str
    value: Value
    plies_to_end: int | None
    score: NotRequired[int | None]


class Answer(TypedDict):
    """A position's value for the side to move."""

    line: int
    position: str
    game: str
    finished: bool
    value: Value
    plies_to_end: int | None
    score: NotRequired[int | None]
    moves: NotRequired[list[Move]]
    explanation: NotRequired[str]


class PositionError(ValueError):
    """One position could not be answered. Others still can."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


class TableError(RuntimeError):
    """hindsolve has stopped: the table or the file is missing, or the table is damaged."""


def answer_file(
    table: str | Path, file: str | Path, *, moves: bool = False, first_column: int = 1
) -> Iterator[Answer | PositionError]:
    """Yield the answer or the error for each position of a file, in order and in constant memory."""
    command = _command(table, os.path.abspath(file), moves, f"--first-column={first_column}")
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield from map(_read, cast(IO[str], process.stdout))
        except GeneratorExit:
            process.terminate()
            raise
    # 2 and 3 say that some lines were errors, and those have been yielded.
    if process.returncode not in (0, 2, 3):
        raise TableError(f"hindsolve ended with status {process.returncode}")


class Table:
    """One hindsolve process, kept open to answer positions one at a time. Use one for each thread."""

    def __init__(self, table: str | Path, *, moves: bool = True, first_column: int = 1) -> None:
        command = _command(table, "-", moves, "--input=lines", f"--first-column={first_column}")
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self._questions = cast(IO[str], self._process.stdin)
        self._answers = cast(IO[str], self._process.stdout)

    def ask(self, position: str = "start") -> Answer:
        """Answer one position, or raise PositionError."""
        position = position.strip() or "start"
        # Each question must get exactly one line back: a comment would get none, and a line break two.
        if not (position.isprintable() and (position[0].isalnum() or position[0] in ".-")):
            raise PositionError(0, f"{position!r} is not a position")
        # If the process has ended, its last line says why.
        with contextlib.suppress(BrokenPipeError):
            print(position, file=self._questions, flush=True)
        answer = _read(self._answers.readline())
        if isinstance(answer, PositionError):
            raise answer
        return answer

    def close(self) -> None:
        """End the process."""
        with contextlib.suppress(BrokenPipeError):
            self._questions.close()
        self._process.wait()
        self._answers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _command(table: str | Path, file: str, moves: bool, *options: str) -> list[str]:
    values_only = [] if moves else ["--no-moves"]
    return [PROGRAM, "query", f"--batch={file}", "--format=json", "--quiet", *values_only, *options, "--", str(table)]


def _read(line: str) -> Answer | PositionError:
    if not line:
        raise TableError("hindsolve has ended")
    row = json.loads(line)
    if "line" not in row:
        raise TableError(row["error"])
    return PositionError(row["line"], row["error"]) if "error" in row else cast(Answer, row)
