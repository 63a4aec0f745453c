"""Solve a game once into a table, and ask the table about any position.

>>> import hindsolve
>>> hindsolve.open("tictactoe").query("b2,b1").value
'win'

Every value is for the side to move.
"""

from ._native import __version__
from ._rules import check
from .errors import (
    BadGameError,
    BadPositionError,
    BadRequestError,
    DamagedError,
    Error,
    IncompatibleError,
    OutsideTableError,
    RuleError,
    UnfinishedError,
    WillNotFitError,
)
from .game import Game, Move
from .records import (
    Answer,
    Balance,
    BestPlay,
    Counts,
    Estimate,
    Games,
    Info,
    Labels,
    Mistake,
    RankedMove,
    Review,
    Sample,
    Stats,
)
from .solving import estimate, solve
from .table import Table, open
from .trees import Tree, tree, tree_examples

__all__ = [
    "Answer",
    "BadGameError",
    "BadPositionError",
    "BadRequestError",
    "Balance",
    "BestPlay",
    "Counts",
    "DamagedError",
    "Error",
    "Estimate",
    "Game",
    "Games",
    "IncompatibleError",
    "Info",
    "Labels",
    "Mistake",
    "Move",
    "OutsideTableError",
    "RankedMove",
    "Review",
    "RuleError",
    "Sample",
    "Stats",
    "Table",
    "Tree",
    "UnfinishedError",
    "WillNotFitError",
    "__version__",
    "check",
    "estimate",
    "open",
    "solve",
    "tree",
    "tree_examples",
]
