"""Viewing a cue moved back: each pixel is taken from so far down and right."""

import micropython
from micropython import const

from ..common import verdict, views
from .state import loops

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.viper_types import object, ptr8, ptr32

_INK = const(3)  # the words of the sheet
_BEST = const(20)
_RIVAL = const(21)


@micropython.viper
def search(
    sheet_: object, ranks: object, bits: object, gaps: object, furthest: int, most_lost: int,
    near: int,
) -> object:  # fmt: skip
    """Go outwards in each direction, until a move would push too much ink off the grid.

    `bits` moves the cue's ink, and `gaps` any unknown units. Return any move that is best.
    """
    sheet, move, rank = ptr32(sheet_), loops.move, loops.rank
    price, weight, best = int(views.MOVE[0]), int(views.MOVE[1]), verdict.UNMOVED
    for downwards in range(-1, 2, 2):
        down = downwards + 1 >> 1
        while down * downwards <= furthest:
            for rightwards in range(-1, 2, 2):
                right = rightwards + 1 >> 1
                while right * rightwards <= furthest:
                    lost = sheet[_INK] - int(move(bits, down, right))
                    # A rival that costs over four times the best changes no verdict.
                    least = price + weight * lost
                    if (
                        lost > most_lost
                        or least > sheet[_RIVAL] >> 12
                        or least > sheet[_BEST] >> 10
                    ):
                        if not right:
                            down = downwards * furthest  # every move further this way loses more
                        break
                    if down or right:
                        if gaps:
                            move(gaps, down, right)
                        if rank(ranks, least, weight, near - lost):
                            best = down, right
                    right += rightwards
                if not right:
                    break
            down += downwards
    return best


@micropython.viper
def look(grid: object, down: int, right: int, target_: object):
    """Fill some levels with the cue's, moved. What comes onto the grid is off."""
    source_, width, height, depth, _ = grid
    target, source, across = ptr8(target_), ptr8(source_), int(width) * int(depth)
    right *= int(depth)
    unit, offset = 0, down * across + right
    for y in range(down, down + int(height)):
        inside = y >= 0 and y < int(height)
        for x in range(right, right + across):
            target[unit] = source[unit + offset] if inside and x >= 0 and x < across else 0
            unit += 1
