"""The `hindsolve` command, which here also takes a game in Python: `hindsolve solve pile.py`."""

import argparse
import json
import os
import shlex
import signal
import sys

from . import _native
from ._loading import is_file
from .errors import Error, UnfinishedError, _show


def main() -> int:
    """Run the command line, and give its exit status."""
    parser = argparse.ArgumentParser(prog="hindsolve", add_help=False, allow_abbrev=False)
    parser.add_argument("--rules", action="append", default=[])
    ours, arguments = parser.parse_known_args()
    files = [*ours.rules, *filter(is_file, arguments)]
    if files:
        # Rules in Python run under the interpreter's lock, which more threads would only fight over.
        os.environ.setdefault("RAYON_NUM_THREADS", "1")
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    program = shlex.join(["hindsolve", *(word for file in files for word in ("--rules", file))])
    try:
        return _native.main(["hindsolve", *arguments], ours.rules, program, [sys.executable, "-m", "hindsolve"])
    except Error as error:
        _show(error)
        if "--format json" in " ".join(arguments).lower().replace("=", " "):
            print(json.dumps({"error": str(error), "kind": error.kind}))
        if stopped_by := _native.stop_signal():
            return 128 + stopped_by
        return 3 if isinstance(error, UnfinishedError) else 2 if isinstance(error, ValueError) else 1


if __name__ == "__main__":
    sys.exit(main())
