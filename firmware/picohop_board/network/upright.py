"""Centre a cue's ink and stand it upright. The host's `upright` does the same, to the unit."""

import micropython
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..common.viper_types import object, ptr8, ptr32

_UNKNOWN = const(100)  # a stored level above this is ink, and 0 is off
_TALLEST = const(256)  # a taller grid is only centred: the sums for its slant would overflow
_NO_MOVE = const(16384)


@micropython.viper
def straighten(grid: object) -> int:
    """Write the levels `source`, centred and upright, into `target`. A pixel is `depth` units.

    Return how far off centre the ink was, as (down + 16384) << 15 | (right + 16384).
    """
    target, source, width, height, depth = grid
    return int(_straighten(0, source, target, width * depth, height, depth))


@micropython.viper
def _straighten(at: int, source: ptr8, target: ptr8, length: int, height: int, depth: int) -> int:
    # `at` is a parameter only so that it gets a register. x counts units along a row.
    total = sum_x = sum_y = sum_xy = sum_yy = 0
    y = 0
    while y < height:
        start = at
        end = at + length
        row_ink = row_x = 0
        while at - end:  # viper is quicker to subtract than to compare
            if source[at] and source[at] > _UNKNOWN:
                row_ink += 1
                row_x += at
            at += 1
        row_x -= row_ink * start
        total += row_ink
        sum_x += row_x
        sum_y += row_ink * y
        if height <= _TALLEST:
            sum_xy += row_x * y
            sum_yy += row_ink * y * y
        y += 1

    # `centre_y`, `across` and `slant` are in 64ths.
    down = centre_y = across = slant = 0
    if total:
        # Products such as sum_x * sum_y would overflow, so each mean is a whole part and a rest.
        mean_x = sum_x // total
        rest_x = sum_x % total
        mean_y = sum_y // total
        rest_y = sum_y % total
        # Half a pixel is added to `down` and `across`, so that they round to the nearest pixel.
        centre_y = (mean_y << 6) + (rest_y << 6) // total
        down = (centre_y - (height - 2) * 32) >> 6
        across = (mean_x << 6) + (rest_x << 6) // total - (length - 1 - depth) * 32
        if height <= _TALLEST:
            # The slant is that of the least-squares line through the ink, and at most 45 degrees.
            lean = sum_xy - mean_y * sum_x - mean_x * rest_y - rest_x * rest_y // total
            tall = sum_yy - mean_y * (sum_y + rest_y) - rest_y * rest_y // total
            slant = lean * 64 // (tall if tall else 1)
    pixel = depth << 6
    if slant > pixel:
        slant = pixel
    elif slant < 0 - pixel:
        slant = 0 - pixel

    words = ptr32(target)
    for word in range(height * length + 3 >> 2):
        words[word] = 0
    y = 0
    while y < height:
        if y >= down and y - down < height:
            slide = (across + (slant * ((y << 6) - centre_y) >> 6)) // pixel * depth
            back = down * length + slide
            at = y * length
            end = at + length
            if slide > 0:
                at += slide
            else:
                end += slide
            if at > end:
                at = end
            while at - end:
                if source[at]:
                    target[at - back] = source[at]
                at += 1
        y += 1
    return (down + _NO_MOVE) << 15 | (across // pixel + _NO_MOVE)
