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
        this_way = other_way = furthest  # a row further out can go no further sideways
        while down * downwards <= furthest:
            for rightwards in range(-1, 2, 2):
                right = rightwards + 1 >> 1
                while right * rightwards <= this_way:
                    lost = sheet[_INK] - int(move(bits, down, right))
                    least, bar = price + weight * lost, sheet[_BEST] >> 10
                    # A rival that costs over four times the best changes no verdict.
                    if lost > most_lost or least > sheet[_RIVAL] >> 12 or least > bar:
                        this_way = right * rightwards - 1
                    elif down or right:
                        if gaps:
                            move(gaps, down, right)
                        if rank(ranks, least, weight, near - lost):
                            best = down, right
                    right += rightwards
                this_way, other_way = other_way, this_way
            down += downwards
    return best


@micropython.viper
def look(grid: object, down: int, right: int, target_: object):
    """Fill some levels with the cue's, moved. What comes onto the grid is off."""
    source_, width, height_, depth, _ = grid
    target, words, source = ptr8(target_), ptr32(target_), ptr8(source_)
    height, across = int(height_), int(width) * int(depth)
    for word in range(height * across + 3 >> 2):
        words[word] = 0
    right *= int(depth)
    first, last = (0 - right if right < 0 else 0), (across - right if right > 0 else across)
    offset = down * across + right
    for y in range(0 - down if down < 0 else 0, height - down if down > 0 else height):
        for unit in range(y * across + first, y * across + last):
            target[unit] = source[unit + offset]
