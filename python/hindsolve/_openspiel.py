"""OpenSpiel's games as rules. A position is a state, written as its actions, and a move is an action's number."""

import re
import sys
from typing import Any

from .errors import _make
from .game import Game, Move
from .records import Value

_FORGETFUL = frozenset(
    {
        *("amazons", "breakthrough", "clobber", "connect_four", "dots_and_boxes", "gomoku", "havannah", "hex"),
        *("mancala", "mnk", "nim", "othello", "pentago", "tic_tac_toe", "y"),
    }
)
"""Games in which the board, the side to move and its legal actions decide all further play.

Others have rules of repetition, or counts of moves, that a state's string leaves out, and no test of two states can
rule that out. There each history is a position of its own.
"""
_UNLAYERED = frozenset({"breakthrough", "mancala", "nim"})
"""Those of them in which games of many lengths lead to one position. In the others each move begins a layer."""


def is_game(game: object) -> bool:
    return isinstance(game, getattr(sys.modules.get("pyspiel"), "Game", ()))


def is_state(state: object) -> bool:
    return isinstance(state, getattr(sys.modules.get("pyspiel"), "State", ()))


class OpenSpiel(Game[Any]):
    def __init__(self, game: Any) -> None:
        kind = game.get_type()
        faults = [
            (game.num_players() != 2, f"it is for {game.num_players()} players, and not for two"),
            (kind.dynamics != kind.Dynamics.SEQUENTIAL, "its players do not take turns"),
            (kind.information != kind.Information.PERFECT_INFORMATION, "something is hidden from its players"),
            (kind.chance_mode != kind.ChanceMode.DETERMINISTIC, "it has chance"),
            (kind.utility not in (kind.Utility.ZERO_SUM, kind.Utility.CONSTANT_SUM), "its payoffs are not opposed"),
        ]
        if why := [cause for holds, cause in faults if holds]:
            raise _make("unsupported_game", f"{kind.short_name} cannot be solved into a table: {'; '.join(why)}")
        self._game = game
        self._arguments = dict(sorted(game.get_parameters().items()))
        self._is_forgetful = kind.short_name in _FORGETFUL and type(game).__module__.startswith("pyspiel")
        self._is_layered = not (self._is_forgetful and kind.short_name in _UNLAYERED)
        self.name = kind.short_name[:40]
        self.points = bool(self._arguments.get("utility_margin"))

    def identity(self, state: Any) -> object:
        if not self._is_forgetful:
            return tuple(state.history())
        player = state.current_player()
        if player < 0:
            return str(state), self.layer(state), _side(state), str(state.returns())
        return str(state), self.layer(state), player, tuple(state.legal_actions())

    def layer(self, state: Any) -> int:
        return int(state.move_number()) if self._is_layered else 0

    def start(self) -> Any:
        return self._game.new_initial_state()

    def moves(self, state: Any) -> list[tuple[str, Any] | Move[Any]]:
        player, moves = state.current_player(), list[tuple[str, Any] | Move[Any]]()
        for action in state.legal_actions():
            after = state.child(action)
            moves.append(Move(str(action), after, True) if after.current_player() == player else (str(action), after))
        return moves

    def outcome(self, state: Any) -> Value | int | None:
        if not state.is_terminal():
            return None
        returns, side = state.returns(), _side(state)
        margin = returns[side] - returns[1 - side]
        return round(margin / 2) if self.points else "win" if margin > 0 else "loss" if margin < 0 else "draw"

    def to_move(self, state: Any) -> str:
        return f"player {_side(state)}"

    def board(self, state: Any) -> list[str]:
        rows = re.sub(r"\x1b\[[\d;]*m", "", str(state)).expandtabs().strip("\n").splitlines()
        return ["".join(filter(str.isprintable, row)).ljust(max(map(len, rows))) for row in rows]

    def format(self, state: Any) -> str:
        return ",".join(map(str, state.history())) or "start"

    def parse(self, text: str) -> Any:
        state = self.start()
        for word in [] if text == "start" else text.strip("()[]").replace(",", " ").split():
            if not word.isdecimal() or int(word) not in state.legal_actions():
                raise ValueError(f"it is a list of actions, and {word} is not legal after {self.format(state)}")
            state.apply_action(int(word))
        return state

    def text(self, state: Any) -> str:
        """A user's state, which may be of another game, or not have come from the start."""
        if not is_state(state):
            raise TypeError(f"a position of {self.name} is a state, or its actions as text, not {state!r}")
        text, theirs = self.format(state), state.get_game()
        if (theirs.get_type().short_name, theirs.get_parameters()) != (
            self._game.get_type().short_name,
            self._arguments,
        ):
            raise _make("bad_position", f"this state is of {theirs}, and the table of {self._game}")
        try:
            replayed = self.parse(text)
        except ValueError:
            replayed = None
        if replayed is None or (str(replayed), self.identity(replayed)) != (str(state), self.identity(state)):
            raise _make("bad_position", "this state was set up, and did not come from the start by its history")
        return text


def _side(state: Any) -> int:
    """Once the game is over, that is the player who did not move last."""
    player: int = state.current_player()
    if player >= 0:
        return player
    last: list[int] = [step.player for step in state.full_history()[-1:]]
    return 1 - last[0] if last else 0
