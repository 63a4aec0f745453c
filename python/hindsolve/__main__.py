"""The `hindsolve` command, which here also takes a game in Python: `hindsolve solve pile.py`."""

import argparse
import json
import os
import shlex
import signal
import sys
import traceback

from . import _native
from .errors import Error, RuleError
from .game import _is_file_of_rules, _load, _register


def main() -> int:
    """Run the command line, and give its exit status."""
    parser = argparse.ArgumentParser(prog="hindsolve", add_help=False, allow_abbrev=False)
    parser.add_argument("--rules", action="append", default=[])
    ours, arguments = parser.parse_known_args()
    files = [*ours.rules, *filter(_is_file_of_rules, arguments)]
    if files:
        # Rules in Python run under the interpreter's lock, which more threads would only fight over.
        os.environ.setdefault("RAYON_NUM_THREADS", "1")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    program = shlex.join(["hindsolve", *(word for file in files for word in ("--rules", file))])
    try:
        for file in ours.rules:
            _register(_load(file))
        return _native.main(["hindsolve", *arguments], program, [sys.executable, "-m", "hindsolve"])
    except Error as error:
        if not getattr(error, "was_shown", False):
            _show(error)
        if "--format json" in " ".join(arguments).lower().replace("=", " "):
            print(json.dumps({"error": str(error), "kind": error.kind}))
        return 1 if isinstance(error, RuleError) else 2


def _show(error: BaseException) -> None:
    """Print an error in a game's rules, after the traceback of what they raised."""
    if error.__cause__:
        traceback.print_exception(error.__cause__)
    print(f"error: {error}", file=sys.stderr, flush=True)
    vars(error)["was_shown"] = True


if __name__ == "__main__":
    sys.exit(main())
