"""Tests of the recipe and of its page. HINDSOLVE_BINARY names the program, if it is not on PATH."""

import contextlib
import doctest
import subprocess
import tempfile
import unittest
from pathlib import Path

from ask_hindsolve import PROGRAM, PositionError, Table, TableError, answer_file

GAME = "takeaway:21,take=1-3"
PAGE = Path(__file__).resolve().parent / "README.md"


def known_value(pile: int) -> str:
    """Taking one to three, the side to move loses exactly at the multiples of four."""
    return "win" if pile % 4 else "loss"


class RecipeTest(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        subprocess.run([PROGRAM, "solve", GAME, "-o", "a table", "--quiet"], check=True, stdout=subprocess.DEVNULL)

    def test_the_page_shows_what_happens(self) -> None:
        # A closing fence would be taken for part of the output before it.
        text = PAGE.read_text(encoding="utf-8").replace("```", "\n")
        result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, PAGE.name, str(PAGE), 0))
        self.assertEqual(result.failed, 0)
        self.assertGreater(result.attempted, 5)

    def test_a_file_larger_than_a_pipe_is_answered_in_order(self) -> None:
        piles = [number * 7 % 22 for number in range(50_000)]
        Path("piles").write_text("".join(f"{pile}\n" for pile in piles))
        values = [row if isinstance(row, PositionError) else row["value"] for row in answer_file("a table", "piles")]
        self.assertEqual(values, [known_value(pile) for pile in piles])

    def test_a_pipe_stays_in_step_after_bad_positions(self) -> None:
        with Table("a table") as table:
            for pile, bad in enumerate(["x", "# 3", "3\n4", "3\r4", '""', ";", "position", "\ufeff", "9" * 100_000]):
                with self.assertRaises(PositionError):
                    table.ask(bad)
                answer = table.ask(str(pile))
                self.assertEqual((answer["position"], answer["value"]), (str(pile), known_value(pile)))
            self.assertEqual(table.ask("")["moves"][0]["move"], "1")

    def test_columns_can_count_from_zero(self) -> None:
        Path("games").write_text("121212\n")
        with Table("connect:4x4", first_column=0) as zero, Table("connect:4x4") as one:
            self.assertEqual(
                [zero.ask("121212")["moves"][0]["move"], one.ask("232323")["moves"][0]["move"]], ["1", "2"]
            )
            self.assertEqual(
                list(answer_file("connect:4x4", "games", moves=True, first_column=0)),
                [{**zero.ask("121212"), "line": 1}],
            )

    def test_a_missing_file_or_a_damaged_table_raises_its_cause(self) -> None:
        with self.assertRaisesRegex(TableError, "no-such-file"):
            list(answer_file("a table", "no-such-file"))
        with Table("missing.hs") as table, self.assertRaisesRegex(TableError, "missing.hs"):
            table.ask()
        for segment in Path("a table").glob("*.seg"):
            segment.write_bytes(b"cut")
        with Table("a table") as table, self.assertRaisesRegex(TableError, r"\.seg"):
            table.ask("5")
