"""A position as SVG."""

from dataclasses import dataclass, field
from html import escape

from .records import Answer

_CELL = 34
_LINE = 20
_MOST_CELLS = 2500
_MOST_MOVES = 12
_STONES = {"x": "#c8372d", "o": "#e8b820"}
_VALUES = {"win": "#17702f", "draw": "#80650a", "loss": "#b3261e"}


@dataclass(frozen=True)
class Picture:
    """An SVG document."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


def draw(answer: Answer, board: tuple[list[list[str]], list[str]] | None) -> Picture:
    """The board on the left, unless it is huge, and the values on the right."""
    rows, labels = board if board and sum(map(len, board[0])) <= _MOST_CELLS else ([], [])
    parts = [_cell(cell, x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell != " "]
    parts += [_centred(label, x, len(rows)) for x, label in enumerate(labels)]
    left = _CELL * max(map(len, rows), default=0) + _LINE

    mover = "The game is over" if answer.finished else f"{answer.to_move or 'The side'} to move"
    lines = [(answer.game if rows else f"{answer.game}  {answer.position}", "#222")]
    lines.append((f"{mover}: {_worth(answer.value, answer.plies_to_end, answer.margin)}", _VALUES[answer.value]))
    for move in answer.moves[:_MOST_MOVES]:
        lines.append((f"{move.move}: {_worth(move.value, move.plies_to_end, move.margin)}", _VALUES[move.value]))
    if len(answer.moves) > _MOST_MOVES:
        lines.append((f"and {len(answer.moves) - _MOST_MOVES} more", "#222"))
    for at, (text, colour) in enumerate(lines, 1):
        parts.append(f'<text x="{left}" y="{at * _LINE}" fill="{colour}">{escape(text)}</text>')

    width = left + 9 * max(len(text) for text, _ in lines)
    height = max(_CELL * (len(rows) + 1), _LINE * (len(lines) + 1))
    return Picture(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" '
        f'font-size="14"><rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>'
    )


def _worth(value: str, plies: int | None, margin: int | None) -> str:
    return f"{value} by {abs(margin)}" if margin else f"{value} in {plies}" if plies else value


def _cell(cell: str, x: int, y: int) -> str:
    square = f'<rect x="{x * _CELL}" y="{y * _CELL}" width="{_CELL}" height="{_CELL}" fill="#f4f2ec" stroke="#bbb"/>'
    if cell in _STONES:
        square += f'<circle cx="{(x + 0.5) * _CELL}" cy="{(y + 0.5) * _CELL}" r="14" fill="{_STONES[cell]}"/>'
    return square if cell == "." else square + _centred(cell, x, y)


def _centred(text: str, x: int, y: int) -> str:
    return f'<text x="{(x + 0.5) * _CELL}" y="{(y + 0.5) * _CELL + 5}" text-anchor="middle">{escape(text)}</text>'
